"""MeSH's subheadings, which not every copy of MeSH brings."""

from dataclasses import dataclass

from corpus.text import packaged_lines, words


@dataclass(frozen=True, slots=True)
class Subheading:
    id: str
    code: str
    name: str
    broader: tuple[str, ...]  # the codes of all that explode to it


def _parsed(line: str) -> Subheading:
    id_, code, name, broader = line.split("|")
    return Subheading(id_, code, name, tuple(broader.split()))


def _key(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if word != "and")


SUBHEADINGS = tuple(map(_parsed, packaged_lines(__package__, "subheadings.txt")))
_BY_KEY = {_key(name): each for each in SUBHEADINGS for name in (each.id, each.code, each.name)}


def subheading_named(name: str) -> Subheading | None:
    """By its id, its two-letter code or its name."""
    return _BY_KEY.get(_key(name))


def ids_under(subheading: Subheading, explodes: bool) -> list[str]:
    return [each.id for each in SUBHEADINGS if each == subheading or (explodes and subheading.code in each.broader)]
