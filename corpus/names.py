"""Authors' names, in the many ways that databases write them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from corpus.text import words

_SUFFIX = r"(?:Jr|Sr|II|III|IV|\d(?:nd|rd|th))\.?"
_IS_SUFFIX = re.compile(_SUFFIX).fullmatch
_INITIALS_LAST = re.compile(rf"([^,]+?) ((?:[^\W\d_a-z][. -]*){{1,4}}?)(?: ({_SUFFIX}))?")
_GROUP = re.compile(
    r"\b(group|consortium|investigators|collaborat(ors|ion|ive)|committee|network|society|association|organi[sz]ation"
    r"|team|council|institute|university|initiative|study|trial|for|of)\b",
    re.IGNORECASE,
)
_NOBODY = re.compile(r"others|et\.? al\.?|\[?anonymous\]?,?|\[?no authors? (name )?(available|listed)\]?\.?", re.I)
_PARTICLES = {"Da", "De", "Del", "Della", "Di", "Dos", "Du", "La", "Van", "Von"}
_AUTHOR_ID = re.compile(r" ?\(\d{6,}\)")  # Scopus's


class Name(NamedTuple):
    short: str  # Smith JA
    full: str  # Smith, Jane A


@lru_cache(maxsize=1 << 16)
def parse_name(written: str) -> Name | None:
    """A comma at the end marks a group's name, as in EndNote.

    >>> [parse_name(name).short for name in ("Jalil N.-E.", "Smith, Jane A., Jr.", "Jan van der Berg", "WHO Europe,")]
    ['Jalil NE', 'Smith JA Jr', 'van der Berg J', 'WHO Europe']
    """
    written = _AUTHOR_ID.sub("", written).strip()
    if written.endswith(",") and written.strip(", "):
        return None if _NOBODY.fullmatch(written) else Name(written.rstrip(", "), written.rstrip(", "))
    if not written.strip(",. ") or _NOBODY.fullmatch(written):
        return None
    if "," in written:
        family, *rest = (part.strip() for part in written.split(","))
        suffixes = [part for part in rest if _IS_SUFFIX(part)] if len(rest) > 1 else []
        given = [part for part in rest if part not in suffixes]
        if len(given) == 1 and not (" " in family and _GROUP.search(written)):
            return person(family, given[0], " ".join(suffixes))
    elif found := _with_initials_last(written):
        return person(found[1], found[2].strip(), found[3] or "")
    elif " " in written and not _GROUP.search(written):
        parts = written.split()
        suffix = parts.pop() if len(parts) > 2 and _IS_SUFFIX(parts[-1]) else ""
        start = next(
            (n for n, part in enumerate(parts) if n and (part.islower() or part in _PARTICLES)), len(parts) - 1
        )
        return person(" ".join(parts[start:]), " ".join(parts[:start]), suffix)
    return Name(written.rstrip("."), written.rstrip("."))


def paired(short: Sequence[str], full: Sequence[str]) -> list[Name]:
    """From a record's two lists of its authors. A short name stays as it is if it is in MEDLINE's style."""
    if len(short) != len(full):
        return list(filter(None, map(parse_name, full if len(full) > len(short) else short)))
    names = ((written, name) for written, name in zip(short, map(parse_name, full), strict=True) if name)
    return [
        Name(written, name.full)
        if written.startswith(f"{name.full.partition(',')[0]} ") and "." not in written[-2:]
        else name
        for written, name in names
    ]


def person(family: str, given: str, suffix: str = "") -> Name:
    rest, _, last = given.rpartition(" ")
    if rest and not suffix and _IS_SUFFIX(last) and not last.isupper():  # PubMed's "Smith, John A Jr"
        return Name(person(family, rest, last).short, f"{family}, {given}")
    parts = re.findall(r"[^\W\d_]+", given)
    capitals = "".join(part if part.isupper() and len(part) <= 3 else part[0] for part in parts if not part.islower())
    initials = capitals or "".join(part[0] for part in parts[:1]).upper()
    return Name(
        " ".join(filter(None, (family, initials, suffix.rstrip(".")))), ", ".join(filter(None, (family, given, suffix)))
    )


def unambiguous(name: Name) -> str:
    """The full name, written so that `parse_name` does not take a group for a person."""
    return f"{name.full}," if name.short == name.full else name.full


def split_names(written: str) -> list[str]:
    """The names in one cell of a table, where commas may part either names or a name's parts."""
    pieces = [piece.strip() for piece in re.split(r"[;|]", written) if piece.strip()]
    if len(pieces) == 1 and not _GROUP.search(written):
        pieces = re.split(r",? (?:and|&) ", pieces[0])
    return [name for piece in pieces for name in _split_at_commas(piece)]


def family_name(short: str) -> str:
    """Folded, for comparing."""
    return "".join(words(found[1] if (found := _with_initials_last(short)) else short))


def _split_at_commas(written: str) -> list[str]:
    parts = [part.strip() for part in written.split(",")]
    if not parts[-1]:
        return [written]
    if _with_initials_last(parts[0]):
        return [re.sub(r"(?<=[A-Z]{2})\.$", "", part) for part in parts]
    if len(parts) <= 2 or _IS_SUFFIX(parts[-1]) or _GROUP.search(written):
        return [written]
    if len(parts) % 2 == 0 and (all(part.isupper() for part in parts[1::2]) or " " not in parts[0]):
        return [", ".join(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    return parts


def _with_initials_last(written: str) -> re.Match[str] | None:
    found = _INITIALS_LAST.fullmatch(written)
    return found if found and found[2].isupper() else None
