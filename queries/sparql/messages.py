"""What the runner and a worker say to each other, and how it is framed on their pipes."""

import struct
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import IO, TypeVar

import msgspec

from corpus.errors import RequestError

T = TypeVar("T")

# Media types by their short names, the default first.
TABLE_TYPES = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
GRAPH_TYPES = {
    "turtle": "text/turtle",
    "nt": "application/n-triples",
    "xml": "application/rdf+xml",
    "json": "application/ld+json",
}

MAX_SECONDS = 30
MAX_MEMORY_BYTES = 1_000_000_000
MAX_RESULT_BYTES = 100_000_000
MAX_CHARACTERS = 200_000

_LENGTH = struct.Struct("!Q")


class Refusal(StrEnum):
    INVALID = auto()
    FORBIDDEN = auto()  # an update, or SERVICE
    NO_FORMAT = auto()  # the client takes none in which this kind of result can be written
    TOO_LONG = auto()
    STOPPED = auto()  # at a limit
    BUSY = auto()
    BROKEN_STORE = auto()


class RefusedError(RequestError):
    def __init__(self, refusal: Refusal, message: str) -> None:
        super().__init__(message)
        self.refusal = refusal


@dataclass(frozen=True)
class Limits:
    seconds: float = MAX_SECONDS
    memory_bytes: int = MAX_MEMORY_BYTES
    result_bytes: int = MAX_RESULT_BYTES
    query_characters: int = MAX_CHARACTERS


@dataclass(frozen=True)
class Query:
    text: str
    table_type: str | None = TABLE_TYPES["json"]  # for SELECT and ASK
    graph_type: str | None = GRAPH_TYPES["turtle"]  # for CONSTRUCT and DESCRIBE
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Task:
    store: str
    query: Query
    limits: Limits


@dataclass(frozen=True)
class Reply:
    media_type: str = ""
    body: bytes = b""
    refusal: Refusal | None = None
    reason: str = ""


def send(pipe: IO[bytes], message: Task | Reply) -> None:
    content = msgspec.msgpack.encode(message)
    pipe.write(_LENGTH.pack(len(content)))
    pipe.write(content)
    pipe.flush()


def receive(pipe: IO[bytes], kind: type[T]) -> T | None:
    """None if the other side has gone."""
    try:
        (length,) = _LENGTH.unpack(pipe.read(_LENGTH.size))
        return msgspec.msgpack.decode(pipe.read(length), type=kind)
    except (struct.error, msgspec.DecodeError):
        return None
