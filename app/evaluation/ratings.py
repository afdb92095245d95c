"""Reading pairs of terms that people have rated, as a table in any usual layout."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from corpus.errors import FileError, FormatError
from corpus.files import read_text
from corpus.text import tidy

MAX_CHARACTERS = 20_000_000  # the largest public set has 3,630 pairs

_DELIMITERS = "\t;|, "  # the rarer in terms first
_SAMPLE_LINES = 200
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*([.,]\d+)?")  # 1,234.5
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "."}
_TERM_TITLE = re.compile(r"(term|word|concept|label|name|text|phrase) ?[12ab]|(first|second) (term|word|concept)")
_RATING_TITLE = re.compile(r"\b(score|rating|mean|average|similarity|relatedness|physician|coder|rater)s?\b")
_OTHER_TITLE = re.compile(r"\b(st?d|stdev|deviation|variance|id|no|number|index|pair|row|cui|snomed|mesh|year)\b|^#?$")

Row = tuple[int, list[str]]  # the line, and its cells


@dataclass(frozen=True)
class RatedPairs:
    pairs: list[tuple[str, str]]
    ratings: dict[str, list[float | None]]  # by the column's title, one for each pair


def read_ratings(path: Path) -> RatedPairs:
    """Two columns of terms and one or more of ratings, told apart by their titles or else by what they hold."""
    text = read_text(path, MAX_CHARACTERS)
    try:
        return _read(_rows(text))
    except FormatError as error:
        raise FileError(path, str(error)) from error


def _read(rows: list[Row]) -> RatedPairs:
    first = next((place for place, (_, cells) in enumerate(rows) if _is_pair(cells) and not _is_header(cells)), None)
    if first is None:
        raise FormatError("no line holds two terms and a rating. Give a table with the columns term1, term2 and score.")
    header = next((cells for _, cells in rows[:first] if _is_header(cells)), None)
    header = header or next((cells for _, cells in reversed(rows[:first]) if sum(map(bool, cells)) > 2), [])
    start = next((place + 1 for place, (_, cells) in enumerate(rows) if cells is header), first)
    body = [(line, cells) for line, cells in rows[start:] if cells != header and sum(map(bool, cells)) > 1]
    width = len(header) or Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    for line, cells in body:
        if any(cells[width:]):
            raise FormatError(f"line {line}: more cells than the table has columns. Quote a cell that holds a comma.")
        cells += [""] * (width - len(cells))

    (a, b), rated = _columns([_title(cell) for cell in header], [cells for _, cells in body], width)
    for line, cells in body:
        if not (cells[a] and cells[b]):
            raise FormatError(f"line {line}: a term is missing. Fill it in, or delete the line.")
    titles = [header[column].lower() if header and header[column] else f"column {column + 1}" for column in rated]
    if len(set(titles)) < len(titles):
        raise FormatError(f"two columns of ratings have one title ({', '.join(titles)}). Rename one.")
    ratings = {t: _numbers([(line, cells[c]) for line, cells in body]) for t, c in zip(titles, rated, strict=True)}
    return RatedPairs([(cells[a], cells[b]) for _, cells in body], ratings)


def _rows(text: str) -> list[Row]:
    """Cut by the delimiter that makes the most lines look like rated pairs."""

    def pairs_seen(delimiter: str) -> int:
        lines = text.splitlines()[:_SAMPLE_LINES]
        rows = (next(csv.reader([line[:1000]], delimiter=delimiter, skipinitialspace=True), []) for line in lines)
        return sum(_is_pair(list(map(tidy, cells))) for cells in rows)

    # Spaces separate only where nothing else does, since terms hold them.
    delimiter = max(_DELIMITERS[:-1], key=pairs_seen)
    delimiter = delimiter if pairs_seen(delimiter) else " "
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, list(map(tidy, cells))) for cells in reader]
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: the row is wrongly quoted ({error}). Mend it.") from error
    return [(line, cells) for line, cells in rows if any(cells) and (_is_header(cells) or cells[0][:1] != "#")]


def _columns(titles: list[str], rows: list[list[str]], width: int) -> tuple[list[int], list[int]]:
    """Those of the two terms, and those of ratings."""
    filled = [[row[column] for row in rows if row[column].lower() not in _MISSING] for column in range(width)]
    numeric = [c for c, cells in enumerate(filled) if 2 * sum(map(_is_number, cells)) > len(cells)]
    textual = [column for column in range(width) if filled[column] and column not in numeric]
    titled = [column for column in textual if titles and _TERM_TITLE.fullmatch(titles[column])]
    terms = (titled if len(titled) > 1 else textual)[:2]
    if titles:
        numeric = [column for column in numeric if not _OTHER_TITLE.search(titles[column])]
        rated = [column for column in numeric if _RATING_TITLE.search(titles[column])] or numeric
    else:
        rated = [column for column in numeric if terms and column > terms[-1]][:1] or numeric[:1]
    if len(terms) < 2 or not rated:
        raise FormatError(
            "it is not clear which columns hold the terms and ratings. Title them term1, term2 and score."
        )
    return terms, rated


def _numbers(cells: list[tuple[int, str]]) -> list[float | None]:
    """One column. Its decimal mark is the one that some cell can only mean as such."""
    written = {line: cell.replace("−", "-").removesuffix("%").strip() for line, cell in cells}
    written = {line: cell for line, cell in written.items() if cell.lower() not in _MISSING}
    marks = {re.findall("[.,]", cell)[-1] for cell in written.values() if _shows_decimal_mark(cell)}
    if not marks and (doubtful := next((line for line, cell in written.items() if "," in cell), None)):
        raise FormatError(f"line {doubtful}: {written[doubtful]!r} can be read in two ways. Write a decimal point.")
    mark = "," if marks == {","} else "."
    numbers = {}
    for line, cell in written.items():
        if (grouped := _GROUPED.fullmatch(cell)) and grouped[1] != mark:
            cell = cell.replace(grouped[1], "")
        if not _NUMBER.fullmatch(cell):
            raise FormatError(f"line {line}: the rating {cell!r} is no number. Mend it, or leave the cell empty.")
        numbers[line] = float(cell.replace(",", "."))
    return [numbers.get(line) for line, _ in cells]


def _shows_decimal_mark(cell: str) -> bool:
    grouped = _GROUPED.fullmatch(cell)
    return bool(grouped[3] if grouped else re.search("[.,]", cell))


def _is_number(cell: str) -> bool:
    cell = cell.replace("−", "-").removesuffix("%").strip()
    return bool(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell))


def _is_pair(cells: list[str]) -> bool:
    numbers = sum(map(_is_number, cells))
    return numbers > 0 and sum(map(bool, cells)) - numbers > 1


def _is_header(cells: list[str]) -> bool:
    return sum(bool(_TERM_TITLE.fullmatch(_title(cell))) for cell in cells) > 1


def _title(cell: str) -> str:
    """Case, punctuation and numbering style do not count: "Term_1" is "term 1"."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", cell.lower()))
