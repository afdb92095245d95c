"""Mentions by their places in a `KeyedText`."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """From one token through another."""

    first: int
    last: int
    concept: str
    confidence: float


def covered(spans: Iterable[Span]) -> set[int]:
    """The places of their tokens."""
    return {place for span in spans for place in range(span.first, span.last + 1, 2)}
