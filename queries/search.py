"""Answering a question: read it, score the papers, cut off, filter, count and page."""

from dataclasses import dataclass

import numpy as np

from corpus.errors import RequestError
from corpus.paper import Paper
from ontology.topics import relevant
from queries.bm25 import Scores
from queries.concept_index import Mask
from queries.facet_ranking import Constraint, relevance
from queries.facets import Facet, count_facets
from queries.request import Method, SearchRequest, Syntax
from queries.snapshot import Snapshot

# The facet score's weight beside BM25's 1, each as a share of its best. The best of 0.1, 0.2 and 0.4 on
# the tuning splits of NFCorpus and SciFact.
FACET_WEIGHT = 0.4

# A hit scores at least this share of the best score, or is among the best few that match anything.
CUT_OFF = 0.5
ALWAYS_KEPT = 20


class StrategyError(RequestError):
    """The input is an exact strategy, which would give wrong hits if it were ranked as a question."""


@dataclass(frozen=True)
class Named:
    concept: str
    label: str


@dataclass(frozen=True)
class Topic(Named):
    relevance: float


@dataclass(frozen=True)
class Fired(Named):
    degree: float


@dataclass(frozen=True)
class Interpretation:
    topics: list[Topic]
    fired: list[Fired]


@dataclass(frozen=True)
class Result:
    id: str
    source_ids: tuple[str, ...]
    title: str
    abstract: str
    year: int | None
    journal: str
    authors: tuple[str, ...]
    pmid: str | None
    doi: str | None
    score: float


@dataclass(frozen=True)
class Answer:
    generation: str
    total: int
    syntax: Syntax
    method: Method
    support: int | None  # the papers that hold all the concepts that the question names
    interpretation: Interpretation
    filters: list[Named]
    results: list[Result]
    facets: list[Facet]


def search(snapshot: Snapshot, request: SearchRequest) -> Answer:
    if request.is_strategy:
        raise StrategyError(
            "This reads as a PubMed strategy (AND, OR, NOT or a field tag), and LitLattice cannot run those "
            "yet. Ask it as a plain question, or set the syntax to question."
        )
    index, label = snapshot.concept_index, snapshot.concepts.label
    filters = list(dict.fromkeys(_known(snapshot, concept) for concept in request.concept))
    topics = relevant(snapshot.wikifier.question_topics(request.q))
    in_lattice = relevant(snapshot.topic_source.of_question(request.q))  # the same, unless they are Wikipedia's
    constraints = snapshot.facet_matcher.fire(topics | in_lattice, in_lattice)

    scores = score(snapshot, request.q, constraints, request.method)
    is_hit = index.papers_under(filters) & (_above_cut_off(scores) if request.q.strip() else True)
    (hits,) = np.nonzero(is_hit)
    ranked = hits[np.lexsort((-snapshot.years[hits], -scores[hits]))]
    page = ranked[request.offset : request.offset + request.limit].tolist()
    return Answer(
        generation=snapshot.generation,
        total=len(hits),
        syntax="question",
        method=request.method,
        support=int(index.papers_under(topics).sum()) if topics else None,
        interpretation=Interpretation(
            [Topic(topic, label(topic), rd) for topic, rd in topics.items()],
            [Fired(fired.concept, label(fired.concept), fired.degree) for fired in constraints],
        ),
        filters=[Named(concept, label(concept)) for concept in filters],
        results=[_result(snapshot.knowledge.papers[number], scores[number]) for number in page],
        facets=count_facets(snapshot, hits),
    )


def score(snapshot: Snapshot, question: str, constraints: list[Constraint], method: Method) -> Scores:
    if method == "facet":
        return relevance(snapshot.concept_index, constraints)
    keywords = snapshot.text_index.scores(question)
    if method == "bm25":
        return keywords
    return _scaled(keywords) + FACET_WEIGHT * _scaled(relevance(snapshot.concept_index, constraints))


def _scaled(scores: Scores) -> Scores:
    return scores / (scores.max(initial=0) or 1)


def _above_cut_off(scores: Scores) -> Mask:
    """It sees no filter and no page, so that a facet's count is the total after a click."""
    matching = scores[scores > 0]
    if len(matching) <= ALWAYS_KEPT:
        return scores > 0
    last_always_kept = np.partition(matching, -ALWAYS_KEPT)[-ALWAYS_KEPT]
    return np.asarray(scores >= min(last_always_kept, CUT_OFF * matching.max()))


def _known(snapshot: Snapshot, id_: str) -> str:
    if (concept := snapshot.concepts.get(id_.strip())) is None:
        raise RequestError(f"concept: this library has no concept {id_[:80]!r}. Ids look like MESH:D009369.")
    return concept.term.id


def _result(paper: Paper, score: float) -> Result:
    return Result(
        id=paper.id,
        source_ids=paper.source_ids,
        title=paper.title,
        abstract=paper.abstract,
        year=paper.year,
        journal=paper.journal,
        authors=paper.authors,
        pmid=paper.pmid or None,
        doi=paper.doi or None,
        score=round(float(score), 6),
    )
