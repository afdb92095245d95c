"""The part of the lattice around one of its concepts, small enough to draw."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from corpus.sparse import columns_of, values_of
from ontology.topics import relevant
from queries.classes import PREFIX, class_id, class_label, class_size, intent_of, known_class
from queries.errors import NotFoundError
from queries.snapshot import Snapshot

WIDTH = 6  # concepts kept at each step from the focus, the largest first
STEPS = 2
LISTED = 50

# How well a lattice concept stands for some topics: 1 for each that it has, or this for one below that...
_NARROWER_TOPIC = 0.8
_OTHER_TOPIC = 0.3  # ...less this for each topic that it has besides.


@dataclass(frozen=True)
class LatticeConcept:
    concept: str
    label: str
    count: int  # the size of its extent


@dataclass(frozen=True)
class Graded(LatticeConcept):
    degree: float  # a similarity, a membership or a match, as the list that holds it says


@dataclass(frozen=True)
class Node(LatticeConcept):
    intent: dict[str, str]  # labels by concept


@dataclass(frozen=True)
class Edge:
    broader: str
    narrower: str
    similarity: float  # Definition 4


@dataclass(frozen=True)
class Neighbourhood:
    generation: str
    focus: Node
    missing: list[str]  # the labels of the topics asked for that the focus does not cover
    nodes: list[Node]
    edges: list[Edge]
    broader: list[Graded]
    narrower: list[Graded]  # one page of them, the largest first
    narrower_total: int


def neighbourhood(snapshot: Snapshot, concept: str = "", question: str = "", offset: int = 0) -> Neighbourhood:
    """Around a lattice concept, an ontology's concept, a question, or else the top."""
    index = snapshot.browsing_index
    focus, missing = _focus(snapshot, concept, question)
    shown = [focus, *_reached(snapshot, focus, index.superclasses), *_reached(snapshot, focus, index.subclasses)]
    nodes = {number: _node(snapshot, number) for number in shown}
    edges = [
        Edge(nodes[above].concept, node.concept, round(similarity, 3))
        for number, node in nodes.items()
        for above, similarity in _row(index.superclasses, number).items()
        if above in nodes
    ]
    narrower = _row(index.subclasses, focus)
    page = _largest(snapshot, list(narrower))[offset : offset + LISTED]
    return Neighbourhood(
        generation=snapshot.generation,
        focus=nodes[focus],
        missing=list(map(snapshot.concepts.label, missing)),
        nodes=list(nodes.values()),
        edges=edges,
        broader=[graded(snapshot, *pair) for pair in _row(index.superclasses, focus).items()],
        narrower=[graded(snapshot, number, narrower[number]) for number in page],
        narrower_total=len(narrower),
    )


def graded(snapshot: Snapshot, number: int, degree: float) -> Graded:
    id_, label = class_id(snapshot, number), class_label(snapshot, number)
    return Graded(id_, label, class_size(snapshot, number), round(float(degree), 3))


def _focus(snapshot: Snapshot, concept: str, question: str) -> tuple[int, list[str]]:
    if not snapshot.knowledge.classes:
        raise NotFoundError("This library has no lattice yet. Add papers with `litlattice add FILE`.")
    if concept.startswith(PREFIX):
        return known_class(snapshot, concept), []
    if concept:
        if (known := snapshot.concepts.get(concept)) is None:
            raise NotFoundError(f"This library has no concept {concept[:80]!r}. Ids look like MESH:D009369.")
        return _nearest(snapshot, [known.same[0]])
    topics = list(relevant(snapshot.topic_source.of_question(question)))
    if question.strip() and not topics:
        raise NotFoundError("The question names no concept that this library knows. Name a disease, drug or gene.")
    return _nearest(snapshot, topics)


def _nearest(snapshot: Snapshot, topics: list[str]) -> tuple[int, list[str]]:
    """The lattice concept that best stands for these topics, and the topics that it leaves out."""
    index, intents = snapshot.concept_index, snapshot.browsing_index.intents
    fits = {}
    for topic in topics:
        fits[topic] = fit = np.zeros(intents.shape[0])
        if (number := index.numbers.get(topic)) is not None:
            for holders, worth in ((columns_of(index.descendants, number), _NARROWER_TOPIC), ([number], 1)):
                fit[intents[:, holders].nonzero()[0]] = worth
    others = np.maximum(np.diff(intents.indptr) - sum(fit > 0 for fit in fits.values()), 0)
    scores = sum(fits.values()) - _OTHER_TOPIC * others
    # Of "zinc and cancer", zinc says more.
    rarity = sum((fit > 0) / max(index.papers_under([topic]).sum(), 1) for topic, fit in fits.items())
    best = int(np.lexsort((np.diff(index.memberships.indptr), np.broadcast_to(rarity, scores.shape), scores))[-1])
    return best, [topic for topic, fit in fits.items() if not fit[best] and snapshot.concepts.get(topic)]


def _reached(snapshot: Snapshot, focus: int, order: csr_array) -> list[int]:
    reached, step = [], [focus]
    for _ in range(STEPS):
        step = _largest(snapshot, np.unique(order[step].indices).tolist())[:WIDTH]
        reached += step
    return reached


def _largest(snapshot: Snapshot, numbers: list[int]) -> list[int]:
    sizes = np.diff(snapshot.concept_index.memberships.indptr)[numbers]
    return [numbers[place] for place in np.argsort(-sizes, kind="stable")]


def _row(order: csr_array, number: int) -> dict[int, float]:
    return dict(zip(columns_of(order, number).tolist(), values_of(order, number).tolist(), strict=True))


def _node(snapshot: Snapshot, number: int) -> Node:
    intent = {topic: snapshot.concepts.label(topic) for topic in intent_of(snapshot, number)}
    return Node(class_id(snapshot, number), class_label(snapshot, number), class_size(snapshot, number), intent)
