"""The abbreviations that a text defines, as in "heart failure (HF)", by Schwartz and Hearst's rule."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_BRACKETED = re.compile(r"[(\[]([^\W_][\w\-/.+ ]{1,11}?)(?=[)\]]|[;,] )")
_CLAUSE_END = re.compile(r"[.;:?!(\[)\]]\s|\s[(\[]|\n")
_LOOK_BACK = 150  # characters


@dataclass(frozen=True, slots=True)
class Definition:
    short: str
    start: int  # of the long form
    end: int


def definitions(text: str) -> Iterator[Definition]:
    for bracketed in _BRACKETED.finditer(text):
        short = bracketed[1].strip()
        if short.count(" ") > 1 or short.islower() or not re.search(r"[A-Z]", short) or len(short) < 2:
            continue
        before = text[max(0, bracketed.start() - _LOOK_BACK) : bracketed.start()]
        clause = _CLAUSE_END.split(before.rstrip())[-1]
        end = bracketed.start() - (len(before) - len(before.rstrip()))
        start = _long_form_start(short, clause)
        if start is not None and len(clause) - start > len(short) + 1:
            yield Definition(short, end - len(clause) + start, end)


def _long_form_start(short: str, clause: str) -> int | None:
    """The short form's characters stand in the long form in order, and its first begins a word."""
    characters = [character for character in short.removesuffix("s").lower() if character.isalnum()]
    lowered = "".join(character.lower()[0] for character in clause) if not clause.isascii() else clause.lower()
    at = len(lowered)
    for character in reversed(characters[1:]):
        if (at := lowered.rfind(character, 0, at)) < 0:
            return None
    at = lowered.rfind(characters[0], 0, at)
    while at > 0 and lowered[at - 1].isalnum():
        at = lowered.rfind(characters[0], 0, at)
    most_words = min(len(characters) + 5, 2 * len(characters))
    return at if at >= 0 and len(clause[at:].split()) <= most_words else None
