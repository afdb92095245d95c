"""JSON Lines: one object for each paper, as in BEIR's corpora."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from corpus.dates import year_in
from corpus.errors import FormatError
from corpus.files import Stream, text_of
from corpus.paper import AsRead, Heading, Record, normal_doi
from corpus.text import tidy

NAME = "JSON Lines"

_PMID = re.compile(r"(?:pmid:?\s*|https?://pubmed\.ncbi\.nlm\.nih\.gov/)?0*([1-9][0-9]{0,8})/?", re.IGNORECASE)


def recognises(head: str) -> bool:
    return head.startswith("{")


def read(stream: Stream) -> Iterator[AsRead]:
    for number, raw_line in enumerate(text_of(stream), start=1):
        if line := raw_line.strip().removeprefix("\ufeff"):
            try:
                yield AsRead(_record(json.loads(line, strict=False)), line.encode())
            except json.JSONDecodeError as error:
                raise FormatError(
                    f"line {number}, column {error.colno} is not valid JSON ({error.msg}). "
                    "Each line must be one whole object."
                ) from error
            except (ValueError, RecursionError) as error:
                raise FormatError(f"line {number}: {error}.") from error


def _record(line: object) -> Record:
    if not isinstance(line, dict):
        raise ValueError("this is not a JSON object. Write one object for each paper")
    metadata = line.get("metadata")
    entries = [*(metadata.items() if isinstance(metadata, dict) else ()), *line.items()]
    row = {key.strip().lower(): value for key, value in entries}
    if not row.keys() & {"title", "text", "abstract"}:
        raise ValueError('the object has no "title", "text" or "abstract". Give each paper at least one')
    written_pmid = _value(row, "pmid").strip()
    pmid = _PMID.fullmatch(written_pmid)
    source_id = _value(row, "_id", "id") or written_pmid
    if source_id != source_id.encode(errors="replace").decode():
        raise ValueError("the id holds half of a Unicode character. Mend or remove it")
    return Record(
        format=NAME,
        source_ids=(source_id,) if source_id else (),
        pmid=pmid[1] if pmid else "",
        doi=normal_doi(tidy(_value(row, "doi"))),
        pmcid=tidy(_value(row, "pmcid")),
        title=tidy(_value(row, "title")),
        abstract="\n".join(filter(None, map(tidy, _value(row, "text", "abstract").splitlines()))),
        year=year_in(_value(row, "year", "date")),
        journal=tidy(_value(row, "journal")),
        authors=_values(row, "authors"),
        keywords=_values(row, "keywords"),
        headings=tuple(Heading(id_.removeprefix("MESH:")) for id_ in _values(row, "mesh_ids")),
    )


def _value(row: Mapping[str, Any], *keys: str) -> str:
    """The first of these keys that holds anything."""
    return next(filter(None, (_as_text(key, row.get(key)) for key in keys)), "")


def _values(row: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """A list, or a text with semicolons between its items."""
    value = row.get(key)
    items = value if isinstance(value, list) else _as_text(key, value).split(";")
    return tuple(filter(None, (tidy(_as_text(key, item)) for item in items)))


def _as_text(key: str, value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value != value:  # pandas writes NaN for a missing cell
            return ""
        case float() if value.is_integer():  # and 2021.0 for the rest of that column
            return str(int(value))
        case int() | float():
            return str(value)
        case list():
            return "\n".join(_as_text(key, item) for item in value)
        case {"name": name}:
            return _as_text(key, name)
    raise ValueError(f'"{key}" holds an object where text was expected. Write it as text')
