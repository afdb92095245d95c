"""Reading a literature file in whichever format its content shows."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from corpus.errors import FileError, FormatError
from corpus.files import Stream, head, open_file
from corpus.formats import (
    bibtex,
    endnote,
    endnote_xml,
    jats,
    medline,
    pdf,
    prose,
    pubmed_xml,
    ris,
    web_of_science,
    web_page,
)
from corpus.formats.columns import Columns
from corpus.formats.json_lines import JsonLines
from corpus.formats.passages import BioC, PubTator
from corpus.formats.table import Table
from corpus.formats.workbook import Workbook
from corpus.paper import MAX_TEXT_LENGTH, AsRead, Reading, Record, Skipped
from corpus.sources import Source, sources_in

VENDORS_COLUMNS = Columns()


class Format(Protocol):
    NAME: str

    def recognises(self, head: str, /) -> bool: ...

    def read(self, stream: Stream, /) -> Iterator[Reading]: ...


def formats(columns: Columns) -> list[Format]:
    """Those that a file's first characters show come first, and those that any text might resemble last."""
    certain: list[Format] = [pdf, Workbook(columns), pubmed_xml, jats, endnote_xml, BioC(), web_page]
    tagged: list[Format] = [JsonLines(columns), PubTator(), web_of_science, endnote, ris, medline, bibtex]
    return [*certain, *tagged, Table(columns), prose]


def read_source(
    source: Source, columns: Columns = VENDORS_COLUMNS, batch: str = "", day: str = ""
) -> Iterator[Reading]:
    """Each record, or why it is of no use. A file without any that is of use is an error."""
    if source.problem:
        raise FileError(source.name, source.problem)
    with open_file(source.path, source.name) as stream:
        start = head(stream)
        if (format_ := next((each for each in formats(columns) if each.recognises(start)), None)) is None:
            raise FormatError("this is in no format that holds papers. Export them as RIS, nbib, BibTeX or CSV.")
        used, first_skipped = 0, None
        for read in format_.read(stream):
            if isinstance(read, AsRead) and not (fault := _fault(read.record)):
                used += 1
                digest = hashlib.sha256(f"{source.name}\n".encode() + read.original).hexdigest()[:24]
                _stamp(read.record, source=source.name, batch=batch, place=read.place, digest=digest, added=day)
                yield read
            else:
                skipped = read if isinstance(read, Skipped) else Skipped(read.place, fault)
                first_skipped = first_skipped or skipped
                yield skipped
        if not used and first_skipped:
            raise FormatError(": ".join(filter(None, (first_skipped.place, f"{first_skipped.reason}."))))
        if not used:
            raise FormatError(f"this {format_.NAME} file holds no records.")


def read_records(path: Path) -> Iterator[AsRead]:
    """The usable records of a file, folder or archive, for callers that keep no accounts."""
    return (read for source in sources_in([path]) for read in read_source(source) if isinstance(read, AsRead))


def _stamp(record: Record, **fields: str) -> None:
    """Nothing else has seen the record yet, and a copy of it would add a tenth to the time of reading."""
    for name, value in fields.items():
        object.__setattr__(record, name, value)


def _fault(record: Record) -> str:
    length = len(record.title) + len(record.abstract) + sum(len(section.text) for section in record.body)
    if length > MAX_TEXT_LENGTH:
        return f"the record is over {MAX_TEXT_LENGTH:,} characters long. Split it"
    return "" if length or record.pmid or record.doi else "the record has no title, text, PMID or DOI"
