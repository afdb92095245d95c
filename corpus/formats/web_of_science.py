"""Web of Science's "plain text" export."""

import re
from collections.abc import Iterator

from corpus.fields import mapped, record_of
from corpus.files import Stream
from corpus.formats.tagged import blocks, each_line, unwrapped
from corpus.paper import Reading

NAME = "Web of Science"

_LINE = re.compile(r"(?!FN |VR |EF$)([A-Z][A-Z0-9])(?= |$)")
TAGS = {
    "id": ("UT",),
    "pmid": ("PM",),
    "doi": ("DI",),
    "title": ("TI",),
    "abstract": ("AB",),
    "authors": ("AU",),
    "full_authors": ("AF",),
    "year": ("PY", "EA"),
    "date": ("PD",),
    "journal": ("SO",),
    "journal_abbreviation": ("JI", "J9"),
    "volume": ("VL",),
    "issue": ("IS",),
    "pages": ("BP", "AR"),
    "last_page": ("EP",),
    "publisher": ("PU",),
    "issns": ("SN", "EI"),
    "keywords": ("DE",),
    "index_terms": ("ID",),
    "publication_types": ("DT",),
    "affiliations": ("C1",),
    "languages": ("LA",),
}


def recognises(head: str) -> bool:
    return bool(re.match(r"FN .*\s+VR \d|PT [A-Z]\s*[\r\n][A-Z][A-Z0-9] ", head))


def read(stream: Stream) -> Iterator[Reading]:
    for block in blocks(stream, _LINE, "PT", "ER"):
        fields = mapped(block.values, TAGS)
        groups = [f"{name}," for name in each_line(block.values.get("CA", []))]
        for field in ("authors", "full_authors"):
            fields[field] = each_line(fields.get(field, [])) + groups
        for field in ("keywords", "index_terms", "publication_types"):
            fields[field] = each_line(fields.get(field, []), ";")
        fields["affiliations"] = [re.sub(r"^\[.*?\]", "", line) for line in each_line(fields.get("affiliations", []))]
        fields["abstract"] = list(map(unwrapped, fields.get("abstract", ())))
        yield block.reading(record_of(NAME, fields))
