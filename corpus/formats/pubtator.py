"""PubTator: titles and abstracts with their annotations. Offsets count through title, a space and abstract."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corpus.errors import FormatError
from corpus.files import check_record_size, head, open_file, text_of

_TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")


@dataclass(frozen=True)
class Annotation:
    start: int
    end: int
    text: str
    type: str
    ids: tuple[str, ...]


@dataclass
class Document:
    id: str
    title: str = ""
    abstract: str = ""
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.abstract}"


def recognises(start: str) -> bool:
    return bool(re.match(r"[^|\s]+\|t\|", start))


def read_documents(path: Path) -> Iterator[Document]:
    with open_file(path) as stream:
        if not recognises(head(stream)):
            raise FormatError('this is not PubTator, which begins with a line like "12345|t|The title".')
        yield from parse(text_of(stream))


def parse(lines: Iterable[str]) -> Iterator[Document]:
    document, start, size = None, 1, 0
    for number, raw_line in enumerate(lines, start=1):
        line = raw_line.rstrip("\r\n")
        check_record_size(size := size + len(line), start)
        if not line.strip():
            continue
        text_line, cells = _TEXT_LINE.fullmatch(line), [cell.strip() for cell in line.split("\t")]
        if text_line and text_line[2] == "t":
            if document:
                yield document
            document = Document(text_line[1].strip(), title=text_line[3])
            start, size = number, 0
        elif not document or (text_line[1].strip() if text_line else cells[0]) != document.id:
            raise FormatError(f"line {number} does not begin with its title's id and a tab or |a|. Mend that line.")
        elif text_line:
            document.abstract = text_line[3]
        elif len(cells) >= 5 and cells[1].isdecimal() and cells[2].isdecimal():
            ids = (id_.strip() for cell in cells[5:6] for id_ in re.split(r"[|,;+]", cell))
            known = tuple(id_ for id_ in ids if id_ not in ("", "-", "-1"))
            document.annotations.append(Annotation(int(cells[1]), int(cells[2]), cells[3], cells[4], known))
        elif len(cells) < 3 or cells[1].isdecimal():
            raise FormatError(f"line {number} is neither an annotation nor a relation. Check its tabs and offsets.")
    if document:
        yield document


def lines_of(document: Document) -> Iterator[str]:
    yield f"{document.id}|t|{one_line(document.title)}"
    yield f"{document.id}|a|{one_line(document.abstract)}"
    for found in document.annotations:
        cells = (document.id, found.start, found.end, one_line(found.text), found.type, "|".join(found.ids))
        yield "\t".join(map(str, cells))
    yield ""


def one_line(text: str) -> str:
    """Line ends, tabs and what XML cannot hold become spaces, which keeps the offsets."""
    return re.sub(r"[\x00-\x1f\x85\u2028\u2029\ufffe\uffff]", " ", text)
