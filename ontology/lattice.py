"""Fuzzy formal concept analysis (De Maio et al., Section 4): from papers' topics to a lattice."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from corpus.sparse import from_rows
from ontology.crisp_lattice import crisp_lattice

CONFIDENCE_THRESHOLD = 0.6  # the paper's T
TOPICS_PER_PAPER = 8  # bounds a paper's concepts at 2^8

Intent = tuple[str, ...]  # sorted topics
FuzzySet = Mapping[str, float]
Context = Mapping[str, FuzzySet]  # Definition 1: for each paper, the degree of each of its topics


@dataclass(frozen=True, slots=True)
class FuzzyConcept:
    intent: Intent
    extent: dict[str, float]  # papers and their memberships
    parents: dict[Intent, float]  # Definition 3's direct superconcepts, each with Definition 4's similarity


def minimum_support(papers: int) -> int:
    """Small libraries get the full lattice; 20,000 papers get 5, and 120,000 get 12."""
    return max(1, round(math.sqrt(papers / 800)))


def strongest_topics(topics: FuzzySet, within: Callable[[str], Collection[str]]) -> dict[str, float]:
    """A paper's row of the context: its strongest topics at or above T, less the ancestors of the others."""
    strong = [topic for topic, degree in topics.items() if degree >= CONFIDENCE_THRESHOLD]
    specific = [
        topic for topic in strong if not any(topic in within(other) and other not in within(topic) for other in strong)
    ]
    specific.sort(key=lambda topic: (-topics[topic], topic))
    return {topic: topics[topic] for topic in specific[:TOPICS_PER_PAPER]}


def membership(topics: FuzzySet, intent: Intent) -> float:
    """Definition 2: a paper belongs to a concept as much as to its weakest topic there."""
    return min(map(topics.__getitem__, intent), default=1.0)


def similarity(concept: FuzzySet, subconcept: FuzzySet) -> float:
    """Definition 4. A subconcept's extent is a fuzzy subset: it is the intersection, and the other the union."""
    return math.fsum(subconcept.values()) / math.fsum(concept.values())


def build_lattice(context: Context, min_support: int = 1) -> list[FuzzyConcept]:
    """The concepts of at least `min_support` papers, and every attribute concept, sorted by intent.

    A bottom concept that holds no paper is left out.
    """
    papers = sorted(context)
    rows = [[topic for topic, rd in context[paper].items() if rd >= CONFIDENCE_THRESHOLD] for paper in papers]
    topics = sorted({topic for row in rows for topic in row})
    column = {topic: number for number, topic in enumerate(topics)}
    incidence = from_rows(([column[topic] for topic in row] for row in rows), len(topics))

    crisp = crisp_lattice(incidence, min_support)
    intents = [tuple(topics[number] for number in intent.tolist()) for intent in crisp.intents]
    extents = [
        {papers[number]: membership(context[papers[number]], intent) for number in extent.tolist()}
        for intent, extent in zip(intents, crisp.extents, strict=True)
    ]
    lattice = [
        FuzzyConcept(intent, extent, {intents[p]: round(similarity(extents[p], extent), 6) for p in parents})
        for intent, extent, parents in zip(intents, extents, crisp.parents, strict=True)
    ]
    return sorted(lattice, key=lambda concept: concept.intent)


def attribute_concepts(lattice: Iterable[FuzzyConcept]) -> dict[str, Intent]:
    """For each topic, the intent of the largest concept that has it."""
    holding = defaultdict(list)
    for concept in lattice:
        for topic in concept.intent:
            holding[topic].append(concept.intent)
    return {topic: min(intents, key=len) for topic, intents in holding.items()}
