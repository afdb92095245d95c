"""Tables with a paper in each row: CSV and its kin, and the rows of workbooks."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from corpus.cells import guarded, unguarded
from corpus.errors import FormatError
from corpus.fields import fields_of, record_of
from corpus.files import MAX_LINE_LENGTH, Stream, check_record_size, head, lines_of
from corpus.formats.columns import COLUMNS, Columns, cell_of, fields_in
from corpus.paper import AsRead, Paper, Reading, Skipped

NAME = "CSV"
CONTINUED = " (continued)"  # after the heading of a column that takes what the last had no room for
ADVICE = "Name its columns, as in `--column title=Name --column abstract=Summary`."

_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30  # rows; Embase writes the query above it
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_OPEN_QUOTE = re.compile(r'"(?:[^"]|"")*+')
_UNWRITTEN = ("last_page", "mixed_keywords", "mesh_ids", "citation", "note", "database")
_WRITTEN = {field: names.split("|")[0] for field, names in COLUMNS.items() if field not in _UNWRITTEN}
_WRITTEN |= {"sources": "Source Files", "added": "Added"}
HEADINGS = [*_WRITTEN.values(), "Search"]

Row = tuple[str, Sequence[str]]  # its place and its cells


class Table:
    NAME = NAME

    def __init__(self, columns: Columns) -> None:
        self._columns = columns

    def recognises(self, head: str) -> bool:
        return self._delimiter(head) is not None

    def read(self, stream: Stream) -> Iterator[Reading]:
        start = head(stream)
        delimiter = self._delimiter(start) or ","
        rows = _unquoted_rows(stream) if start.startswith("PT\t") else _rows(stream, delimiter)
        return read_rows(NAME, rows, self._columns)

    def _delimiter(self, head: str) -> str | None:
        def known(delimiter: str) -> int:
            rows = first_rows(head, delimiter, _HEADER_WITHIN)
            layouts = map(self._columns.layout, rows)
            return max((len(layout) for layout in layouts if is_header(layout)), default=0)

        best = max(_DELIMITERS, key=known)
        # One known heading is too little: a text may have a line that says "Abstract".
        return best if known(best) > 1 or (known(best) and looks_like_a_table(head)) else None


def is_header(layout: dict[str, list[int]]) -> bool:
    return "title" in layout or "abstract" in layout


def first_rows(head: str, delimiter: str, count: int) -> list[list[str]]:
    lines = io.StringIO(head.replace("\0", ""), newline="")
    return list(islice(filter(None, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)), count))


def looks_like_a_table(head: str) -> bool:
    """Whether its first rows have equally many cells, under short headings. Prose puts a space after a comma."""
    for delimiter in _DELIMITERS:
        rows = first_rows(head, delimiter, 3)
        is_prose = f"{delimiter} " in head.partition("\n")[0]
        if len(rows) > 1 and len(rows[0]) > 1 and len(rows[0]) == len(rows[1]) and not is_prose:
            return all(len(cell) < 60 for cell in rows[0])
    return head.partition("\n")[0].strip(' "\r').lower() == "title" and "\n\n" not in head.replace("\r", "").strip()


def read_rows(format_: str, rows: Iterable[Row], columns: Columns) -> Iterator[Reading]:
    rows = iter(rows)
    above = list(islice(rows, _HEADER_WITHIN))
    layouts = [columns.layout(cells) for _, cells in above]
    if not (candidates := [n for n, layout in enumerate(layouts) if is_header(layout)]):
        raise FormatError(f"the table has no column of titles or abstracts. {ADVICE}")
    number = max(candidates, key=lambda n: len(layouts[n]))
    headings, layout = [cell.strip() for cell in above[number][1]], layouts[number]
    chosen = columns.chosen_among(headings)
    is_embase = any(heading.startswith(("Emtree", "Embase")) for heading in headings)
    continued = [n for n, heading in enumerate(headings) if heading.endswith(CONTINUED)]
    for place, written in chain(above[number + 1 :], rows):
        filled = [cell.strip() for cell in written if cell.strip()]
        if not filled or filled == list(filter(None, headings)):
            continue
        try:
            if any(cell.strip() for cell in written[len(headings) :]):
                raise ValueError("the row has more cells than the header. Put quotes around cells with separators")
            if filled[0].lower().rstrip(":") in ("total", "totals", "sum", "grand total"):
                raise ValueError("this is a row of totals")
            cells = [*written, *[""] * (len(headings) - len(written))]
            for n in reversed(continued):
                cells[n - 1] += cells[n]
            fields = fields_in({field: [cells[n] for n in own] for field, own in layout.items()}, is_embase)
        except ValueError as error:
            yield Skipped(place, str(error))
        else:
            original = [chosen, {heading: cell for heading, cell in zip(headings, cells, strict=False) if cell}]
            yield AsRead(record_of(format_, fields), json.dumps(original).encode(), place)


def rows_of(papers: Iterable[Paper]) -> Iterator[list[str]]:
    for paper in papers:
        fields = fields_of(paper)
        yield [cell_of(field, fields[field]) for field in _WRITTEN]


def write(papers: Iterable[Paper], report: str) -> Iterator[bytes]:
    """With the byte-order mark that Excel needs. The report stands in the first row's last cell."""
    yield "\ufeff".encode() + csv_line(HEADINGS)
    for number, row in enumerate(rows_of(papers)):
        yield csv_line([*row, "" if number else report])


def csv_line(cells: list[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(guarded, cells))
    return line.getvalue().encode()


def _unquoted_rows(stream: Stream) -> Iterator[Row]:
    """Web of Science quotes nothing, so a cell may begin with a stray mark. Excel adds quotes when it saves."""
    lines, width = enumerate(lines_of(stream), start=1), 0
    for number, line in lines:
        cells = line.rstrip("\n").split("\t")
        width = width or len(line.rstrip().split("\t"))
        # A short row that ends within quotes goes on: the cell has a line break.
        while len(cells) < width and _OPEN_QUOTE.fullmatch(cells[-1]):
            parts, size = [cells.pop()], 0
            for _, more in lines:
                part, *rest = more.rstrip("\n").split("\t")
                parts.append(part)
                check_record_size(size := size + len(more), number)
                if rest or not _OPEN_QUOTE.fullmatch(f'"{part}'):
                    break
            else:
                raise FormatError(f"the file ends within the row on line {number}. Export it again.")
            cells += ["\n".join(parts), *rest]
        yield f"line {number}", [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def _rows(stream: Stream, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_LINE_LENGTH)
    reader = csv.reader(lines_of(stream, ""), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield f"line {line}", list(map(unguarded, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"the row on line {line} cannot be read ({error}). Check its quotation marks.") from error
