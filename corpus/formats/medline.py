"""MEDLINE text, which PubMed also calls its own format and saves as .nbib."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpus.dates import iso_date
from corpus.fields import OURS, fields_of, mapped, record_of
from corpus.files import Stream
from corpus.formats.tagged import Block, blocks, tagged_lines
from corpus.paper import Paper, Reading, Record

NAME = "MEDLINE"

_LINE = re.compile(r"(?=.{4}[-–—](?: |$))([A-Z]{2,4}) *[-–—]")
_TAGS = {  # the first is the one that we write
    "pmid": ("PMID",),
    "database": ("OWN",),
    "status": ("STAT",),
    "issns": ("IS",),
    "volume": ("VI",),
    "issue": ("IP",),
    "date": ("DP",),
    "title": ("TI", "TT", "BTI"),
    "pages": ("PG",),
    "abstract": ("AB", "OAB"),
    "languages": ("LA",),
    "publication_types": ("PT",),
    "online_date": ("DEP",),
    "publisher": ("PB",),
    "journal_abbreviation": ("TA",),
    "journal": ("JT", "BTI"),
    "mesh": ("MH",),
    "pmcid": ("PMC",),
    "keywords": ("OT",),
    "entered": ("EDAT",),
    "created": ("CRDT",),
    "affiliations": ("AD",),
}
_OUR_ID = f"{OURS}: "
_MONTHS = ("", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_NO_ABSTRACT = "Publisher: Abstract available from the publisher."


def recognises(head: str) -> bool:
    return bool(re.search(rf"(?:^|[\r\n])(?:PMID- *\d|OWN - {OURS})", head))


def read(stream: Stream) -> Iterator[Reading]:
    for block in blocks(stream, _LINE, "PMID"):
        yield block.reading(_record(block))


def write(papers: Iterable[Paper], report: str) -> Iterator[bytes]:
    for number, paper in enumerate(papers):
        fields = fields_of(paper) | {"database": [OURS]}
        fields["date"] = list(map(_written_date, fields["date"]))
        fields["online_date"] = [date.replace("-", "") for date in fields["online_date"] if len(date) == 10]
        fields["issns"] = [f"{issn} (Undetermined)" for issn in paper.issns]
        for field in ("entered", "created"):
            fields[field] = [f"{date.replace('-', '/')} 00:00" for date in fields[field]]
        lines = [
            (tags[0], value) for field, tags in _TAGS.items() if field != "affiliations" for value in fields[field]
        ]
        affiliations = [("AD", value) for value in paper.affiliations]
        for short, full in zip(paper.authors, paper.full_authors, strict=True):
            lines += [("CN", full)] if short == full else [("FAU", full), ("AU", short), *affiliations]
            affiliations = affiliations if short == full else []  # we do not know whose they are
        lines += [*affiliations, *(("RN", f"0 ({name})") for name in fields["substances"])]
        lines += [(tag, f"{doi} [doi]") for doi in fields["doi"] for tag in ("LID", "AID")]
        lines += [("OID", _OUR_ID + paper.id), *([] if number else [("GN", report)])]
        yield ("".join(tagged_lines(f"{tag:<4}- ", value) for tag, value in lines) + "\n").encode()


def _record(block: Block) -> Record:
    values = block.values
    is_ours = values.get("OWN") == [OURS]  # its lines break only between paragraphs
    if not is_ours:
        values = {tag: [value.replace("\n", " ") for value in own] for tag, own in values.items()}
    fields = mapped(values, _TAGS)
    fields["id"] = [value.removeprefix(_OUR_ID) for value in values.get("OID", ()) if value.startswith(_OUR_ID)]
    fields["doi"] = [
        id_[:-5].replace(" ", "") for tag in ("AID", "LID") for id_ in values.get(tag, ()) if "[doi]" in id_
    ]
    fields["abstract"] = [text for text in fields.get("abstract", ()) if text != _NO_ABSTRACT]
    fields["keywords"] = [keyword.lstrip("" if is_ours else "*") for keyword in fields.get("keywords", ())]
    chemicals = (value.partition(" (")[2].removesuffix(")") or value for value in values.get("RN", ()))
    fields["substances"] = [*chemicals, *values.get("NM", ())]
    for field, tag in (("authors", "AU"), ("full_authors", "FAU")):
        entries = (entry for entry in block.entries if entry[0] in (tag, "CN"))  # people and groups, in their order
        fields[field] = [" ".join(lines).strip() + "," * (own == "CN") for own, *lines in entries]
    record = record_of(NAME, fields)
    if is_ours or "NLM" not in values.get("OWN", ()):
        return record
    return replace(record, revision=(1, *(int(n) for n in iso_date("".join(values.get("LR", ()))).split("-") if n)))


def _written_date(date: str) -> str:
    year, *rest = date.split("-")
    return " ".join([year, *(_MONTHS[int(month)] for month in rest[:1]), *(day.lstrip("0") for day in rest[1:])])
