"""Reading a literature file in whichever format its content shows."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corpus.errors import FormatError
from corpus.files import head, open_file
from corpus.formats import json_lines, pubmed_xml
from corpus.paper import AsRead
from corpus.text import tidy

FORMATS = (pubmed_xml, json_lines)
MAX_TEXT_LENGTH = 2_000_000  # characters in one record; a long full text has a tenth of that


def read_records(path: Path) -> Iterator[AsRead]:
    with open_file(path) as stream:
        reader = next((format_ for format_ in FORMATS if format_.recognises(head(stream))), None)
        if reader is None:
            raise FormatError(
                "this is neither PubMed XML nor JSON Lines (one object on each line). Export the papers as one "
                "of those, or use `litlattice ontology add` if it is an ontology."
            )
        count, source = 0, tidy(path.name)
        for count, read in enumerate(reader.read(stream), start=1):
            if len(read.record.title) + len(read.record.abstract) > MAX_TEXT_LENGTH:
                raise FormatError(f"record {count} is over {MAX_TEXT_LENGTH:,} characters long. Split it.")
            digest = hashlib.sha256(f"{source}\n".encode() + read.original).hexdigest()[:24]
            yield AsRead(replace(read.record, source=source, digest=digest), read.original)
        if not count:
            raise FormatError(f"this {reader.NAME} file holds no records.")
