"""Matching sets of topics (De Maio et al., Section 5): ontology concepts, lattice concepts and questions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from ontology.lattice import FuzzyConcept, Intent, attribute_concepts

RELEVANCE_THRESHOLD = 0.6  # the paper's rho: weaker topics do not describe a concept or a question
MATCH_THRESHOLD = 0.8  # the paper's chi

Related = Mapping[str, Collection[str]]  # Eq. 5: for a topic, the others with WLM >= tau
Matches = dict[str, dict[Intent, float]]  # for an ontology concept, its lattice concepts and their F


def intersection_size(a: Collection[str], b: Collection[str], related: Related) -> int:
    """Eq. 4 and 5: the size of a maximum matching between topics that are equal or related."""
    partner: dict[str, str] = {}

    def finds_partner(x: str, tried: set[str]) -> bool:
        for y in b:
            if y not in tried and (x == y or y in related.get(x, ())):
                tried.add(y)
                if y not in partner or finds_partner(partner[y], tried):
                    partner[y] = x
                    return True
        return False

    return sum(finds_partner(x, set()) for x in a)


def f_measure(shared: int, size_a: int, size_b: int) -> float:
    """Eq. 1 to 3, with the precision and recall cancelled out."""
    return 2 * shared / (size_a + size_b)


class Matcher:
    """Finds the sets that match a given one through an inverted index, never by trying them all."""

    def __init__(self, topic_sets: Sequence[Collection[str]], related: Related) -> None:
        self._sets, self._related = topic_sets, related
        self._holding: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))  # by size
        for number, topics in enumerate(topic_sets):
            for topic in topics:
                self._holding[len(topics)][topic].append(number)

    def matches(self, topics: Collection[str]) -> Iterator[tuple[int, float]]:
        """The number and the F of each set whose F reaches chi."""
        reachable = {other for topic in topics for other in (topic, *self._related.get(topic, ()))}
        for size, holding in self._holding.items():
            if f_measure(min(size, len(topics)), size, len(topics)) < MATCH_THRESHOLD:
                continue
            candidates = Counter(number for topic in reachable for number in holding.get(topic, ()))
            for number, at_most in candidates.items():
                if f_measure(at_most, size, len(topics)) >= MATCH_THRESHOLD:
                    shared = intersection_size(topics, self._sets[number], self._related)
                    if (degree := f_measure(shared, size, len(topics))) >= MATCH_THRESHOLD:
                        yield number, degree


def match_ontologies(
    lattice: Sequence[FuzzyConcept],
    descriptions: Mapping[str, Collection[str]],
    related: Related,
    same: Callable[[str], Collection[str]],
) -> Matches:
    """Every ontology concept's matches in the lattice.

    `descriptions` holds the topics of the concepts that have more than themselves. `same` gives the concepts
    that a topic stands for. Each always matches its own attribute concept, which a long definition would hide.
    """
    own = attribute_concepts(lattice)
    matcher = Matcher([concept.intent for concept in lattice], related)
    undescribed = {concept: (topic,) for topic in own.keys() | related.keys() for concept in same(topic)}
    matches = {
        concept: {lattice[number].intent: degree for number, degree in matcher.matches(topics)}
        for concept, topics in sorted({**undescribed, **descriptions}.items())
    }
    for topic, intent in own.items():
        for concept in same(topic):
            matches[concept][intent] = 1.0
    return {concept: matched for concept, matched in matches.items() if matched}
