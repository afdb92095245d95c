"""Anchors, the phrases that links are written as: their keys, and where they stand in a text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from corpus.text import TOKEN
from ontology.lexicon.spelling import KeyedText, key_of

MAX_ANCHOR_LENGTH = 100  # characters; a longer link is a sentence, not a name

_ABBREVIATION = re.compile(r"([A-Z]{2,5})s?")


class Spot(NamedTuple):
    """An anchor in a text, from its first token through its last."""

    first: int
    last: int
    key: str


def anchor_key(anchor: str) -> str:
    """An abbreviation is its own key, so that "WHO" is not "who", nor "AIDS" "aid". Empty if it names nothing."""
    tokens = TOKEN.findall(anchor)
    if len(anchor) > MAX_ANCHOR_LENGTH or not any(len(token) > 1 and not token.isdigit() for token in tokens):
        return ""
    abbreviation = _ABBREVIATION.fullmatch(" ".join(tokens))
    return abbreviation[1] if abbreviation else key_of(anchor)


def spots(text: KeyedText, next_key: Callable[[str], str]) -> Iterator[Spot]:
    """Every anchor in the text, nested ones too. `next_key` gives the first anchor's key at or after a key."""
    parts, keys = text.parts, text.keys
    for first in range(1, len(parts), 2):
        abbreviation = _ABBREVIATION.fullmatch(parts[first])
        if abbreviation and next_key(abbreviation[1]) == abbreviation[1]:
            yield Spot(first, first, abbreviation[1])
        last, key = first, keys[first]
        while key and (following := next_key(key)).startswith(key):
            if following == key and not (abbreviation and last == first):
                yield Spot(first, last, key)
            last += 2
            if last >= len(parts) or "\n" in parts[last - 1]:
                break
            key += keys[last - 1] + keys[last]
