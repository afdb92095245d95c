"""EndNote's tagged text (.enw), which many publishers offer too."""

import re
from collections.abc import Iterator

from corpus.fields import Fields, mapped, record_of
from corpus.files import Stream
from corpus.formats.tagged import blocks, each_line, unwrapped
from corpus.paper import Reading

NAME = "EndNote text"

_LINE = re.compile(r"%(\S)(?= |$)")
_TAGS = {
    "accession": ("M",),
    "database": ("~", "W"),
    "doi": ("R",),
    "pmcid": ("2",),
    "title": ("T",),
    "abstract": ("X",),
    "full_authors": ("A",),
    "year": ("D",),
    "date": ("8",),
    "journal": ("J", "B"),
    "volume": ("V",),
    "issue": ("N",),
    "pages": ("P",),
    "publisher": ("I",),
    "issns": ("@",),
    "mixed_keywords": ("K",),
    "publication_types": ("9", "0"),
    "affiliations": ("+",),
    "languages": ("G",),
    "url": ("U",),
    "note": ("Z",),
}


def recognises(head: str) -> bool:
    return bool(re.match(r"%[0A-Z] ", head) and re.search(r"[\r\n]%T |^%T ", head))


def read(stream: Stream) -> Iterator[Reading]:
    for block in blocks(stream, _LINE, "0"):
        fields = as_listed(mapped(block.values, _TAGS))
        fields["abstract"] = list(map(unwrapped, fields.get("abstract", ())))
        yield block.reading(record_of(NAME, fields))


def as_listed(fields: Fields) -> Fields:
    """EndNote keeps a list as the lines of one field, and the PMCID in one that may hold anything."""
    lists = {field: each_line(fields.get(field, [])) for field in ("full_authors", "affiliations", "url")}
    keywords = each_line(fields.get("mixed_keywords", []), "\n;")
    return fields | lists | {"mixed_keywords": keywords, "pmcid": [v for v in fields.get("pmcid", ()) if "PMC" in v]}
