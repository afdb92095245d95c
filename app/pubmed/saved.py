"""The queries that `fetch --update` runs again. They lie outside the generations."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from corpus.errors import FileError
from corpus.files import replacing

FILE_NAME = "pubmed-queries.json"


@dataclass(frozen=True)
class Run:
    day: str
    count: int  # PubMed's own
    fetched: int
    reading: str  # PubMed's translation of the query


@dataclass(frozen=True)
class SavedQuery:
    runs: tuple[Run, ...] = ()
    pmids: frozenset[str] = frozenset()  # all that it ever brought, so that an update brings back none that was removed


def load_queries(library: Path) -> dict[str, SavedQuery]:
    file = library / FILE_NAME
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, SavedQuery]) if file.exists() else {}
    except (msgspec.DecodeError, UnicodeError) as error:
        raise FileError(file, f"the file is damaged ({error}). Restore it, or delete it and fetch again.") from error


def save_queries(library: Path, queries: dict[str, SavedQuery]) -> None:
    with replacing(library / FILE_NAME) as file:
        file.write(msgspec.json.encode(queries, order="deterministic"))
