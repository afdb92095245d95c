"""Document-level concept F1: for each type, the ids that the wikifier gives a text against those in the file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from corpus.formats.pubtator import Document
from ontology.kinds import Kind
from ontology.linking.wikifier import Wikifier
from ontology.starter import OGG_OFFSET

# The names that the public corpora give these types.
_KINDS = {
    Kind.DISEASE: re.compile(r"disease.*|specificdisease|modifier|compositemention", re.IGNORECASE),
    Kind.CHEMICAL: re.compile(r"chemical.*", re.IGNORECASE),
    Kind.GENE: re.compile(r"gene|geneorgeneproduct", re.IGNORECASE),
}


@dataclass(frozen=True)
class Score:
    type: str
    expected: int  # pairs of a document and a concept
    not_loaded: int  # of those, with an id that no loaded ontology has
    precision: float | None  # None where no id of this type is loaded
    recall: float | None
    f1: float | None


def score_links(wikifier: Wikifier, documents: Sequence[Document], loaded_only: bool = False) -> list[Score]:
    """An id that is not loaded counts as missed, unless `loaded_only` leaves it out."""
    vocabulary = wikifier.vocabulary
    expected: dict[str, set[tuple[int, str]]] = defaultdict(set)
    linked = set()
    for number, document in enumerate(documents):
        for annotation in document.annotations:
            type_ = next((k.value for k, names in _KINDS.items() if names.fullmatch(annotation.type)), annotation.type)
            for id_ in (_curie(id_, type_) for id_ in annotation.ids):
                expected[type_].add((number, concept.term.id if (concept := vocabulary.current(id_)) else id_))
        human = (mention.topic for mention in wikifier.mentions(document.text) if not mention.organism)
        linked |= {(number, id_) for topic in human for id_ in vocabulary.same(topic)}

    scores = []
    for type_, pairs in sorted(expected.items()):
        loaded = {pair for pair in pairs if vocabulary.current(pair[1])}
        is_of_type = _type_test(wikifier, type_, (id_ for _, id_ in loaded))
        found = {pair for pair in linked if is_of_type(pair[1])}
        right, wanted = len(found & loaded), len(loaded if loaded_only else pairs)
        figures = (
            (right / max(len(found), 1), right / wanted, 2 * right / (len(found) + wanted)) if loaded else [None] * 3
        )
        scores.append(Score(type_, len(pairs), len(pairs) - len(loaded), *figures))
    return scores


def _curie(id_: str, type_: str) -> str:
    if re.fullmatch(r"[CD]\d{6,9}", id_):
        return f"MESH:{id_}"
    if type_ == Kind.GENE and (gene := re.fullmatch(r"(?:NCBI ?Gene:)?(\d+)(?:\(Tax:\d+\))?", id_)):
        return f"OGG:{OGG_OFFSET + int(gene[1])}"
    return id_


def _type_test(wikifier: Wikifier, type_: str, ids: Iterable[str]) -> Callable[[str], bool]:
    """A link is of a type if it has a prefix that the file uses for it and, where the type is a kind, that kind."""
    prefixes = {id_.partition(":")[0] for id_ in ids}
    kind = next((kind for kind in Kind if kind == type_.lower()), None)
    return lambda id_: id_.partition(":")[0] in prefixes and kind in (None, wikifier.vocabulary.kind(id_))
