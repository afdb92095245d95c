"""Completing the name of a concept while it is typed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus.text import STOP_WORDS, TOKEN, words
from ontology.kinds import Kind
from queries.browsing_index import names_of
from queries.snapshot import Snapshot

_LONGEST_NAME = 4  # words at the end of a question that may be the start of one name
_SHORTEST_START = 2  # letters
_LONGEST_INSIDE = 32  # characters of a name that holds the words but does not start with them
_CANDIDATES = 60  # the commonest concepts with the words; only their names are read


class _Fit(NamedTuple):
    """Of a name to what was typed. The least is the best."""

    is_inverted: bool  # "Health, Public"
    is_inside: bool
    is_synonym: bool
    length: int


@dataclass(frozen=True)
class Completion:
    concept: str
    label: str
    name: str  # the label or synonym that was being typed
    kind: Kind
    count: int  # of papers in the library


@dataclass(frozen=True)
class Completions:
    generation: str
    start: int  # where the unfinished name starts in the text, in code points
    completions: list[Completion]


def complete(snapshot: Snapshot, text: str, limit: int) -> Completions:
    """For the most words at the end of the text that begin the name of a concept with papers."""
    for token in list(TOKEN.finditer(text))[-_LONGEST_NAME:]:
        typed = words(text[token.start() :])
        if _may_start_a_name(typed) and (found := _named(snapshot, typed)):
            return Completions(snapshot.generation, token.start(), found[:limit])
    return Completions(snapshot.generation, len(text), [])


def _may_start_a_name(typed: list[str]) -> bool:
    """Not "of zinc" or "zinc and", but "vitamin a"."""
    is_prose = any(word in STOP_WORDS and len(word) > 1 for word in (typed[0], typed[-1]))
    return len("".join(typed)) >= _SHORTEST_START and not is_prose


def _named(snapshot: Snapshot, typed: list[str]) -> list[Completion]:
    """Names that start so come before names that only hold the words, and then the commoner concept first."""
    index, beginning = snapshot.concept_index, " ".join(typed)
    numbers = np.flatnonzero(snapshot.browsing_index.names.holding(typed) & (index.paper_counts > 0))
    commonest = numbers[np.argsort(-index.direct_counts[numbers], kind="stable")[:_CANDIDATES]]
    things: dict[str, list[tuple[_Fit, Completion]]] = {}  # a gene has several concepts
    for number in commonest:
        concept = snapshot.concepts[index.ids[number]]
        term, count = concept.term, int(index.paper_counts[number])
        for name in names_of(term):
            place = f" {' '.join(words(name))}".find(f" {beginning}")
            if place == 0 or (place > 0 and len(name) <= _LONGEST_INSIDE):
                fit = _Fit(", " in name, place > 0, name != term.label, len(name))
                completion = Completion(term.id, term.label, name, concept.kind, count)
                things.setdefault(concept.same[0], []).append((fit, completion))
    best = [min(names, key=lambda pair: pair[0]) for names in things.values()]
    return [completion for _, completion in sorted(best, key=lambda pair: pair[0].is_inverted or pair[0].is_inside)]
