"""How alike two terms are, by each measure. A term is any text, or a concept's id."""

from corpus.errors import RequestError
from corpus.text import words
from embeddings.vectors import WordVectors
from ontology import similarity as in_mesh
from ontology.similarity import Position, tree_position
from ontology.vocabulary import Concept, Vocabulary
from queries.snapshot import Snapshot

MEASURES = ("more", *in_mesh.MEASURES, "wlm")
DEFAULT_MEASURE = "more"
MAX_TERM_LENGTH = 1000


def similarity(snapshot: Snapshot, a: str, b: str, measure: str = DEFAULT_MEASURE) -> float | None:
    """None where the measure does not know one of the terms."""
    if measure not in MEASURES:
        raise RequestError(f"measure: choose one of {', '.join(MEASURES)}.")
    _check(a, b)
    if measure == "more":
        vectors = snapshot.model.vectors
        return vectors.similarity(_wording(snapshot, a), _wording(snapshot, b)) if vectors else None
    first, second = _concept(snapshot, a), _concept(snapshot, b)
    if first is None or second is None:
        return None
    if measure == "wlm":
        return snapshot.model.in_links.relatedness(first.same[0], second.same[0])
    return in_mesh.similarity(measure, _positions(first), _positions(second), mesh_depth(snapshot.vocabulary))


def neighbours(snapshot: Snapshot, term: str, count: int) -> list[tuple[str, float]]:
    _check(term)
    return _vectors(snapshot).neighbours(_wording(snapshot, term), count)


def mesh_depth(vocabulary: Vocabulary) -> int:
    """In nodes, with the category above the top descriptors."""
    return 1 + max((loaded.tree_depth for loaded in vocabulary.loaded), default=0)


def _check(*terms: str) -> None:
    if not all(term.strip() and len(term) <= MAX_TERM_LENGTH for term in terms):
        raise RequestError(f"Give each term, in at most {MAX_TERM_LENGTH:,} characters.")


def _vectors(snapshot: Snapshot) -> WordVectors:
    if snapshot.model.vectors is None:
        raise RequestError("This library has no word vectors. Add a hundred abstracts or more, and train it.")
    return snapshot.model.vectors


def _wording(snapshot: Snapshot, term: str) -> str:
    concept = snapshot.concepts.get(term.strip())
    return concept.term.label if concept else term


def _concept(snapshot: Snapshot, term: str) -> Concept | None:
    """The concept that the whole term names."""
    if concept := snapshot.concepts.get(term.strip()):
        return concept
    mentions = snapshot.wikifier.mentions(term, is_question=True)
    whole = (m.topic for m in mentions if not words(term[: m.start]) and not words(term[m.end :]))
    return next(map(snapshot.concepts.get, whole), None)


def _positions(concept: Concept) -> list[Position]:
    return [tree_position(number) for number in concept.term.tree_numbers]
