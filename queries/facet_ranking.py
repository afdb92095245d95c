"""The paper's ranking (De Maio et al., Section 6): a question fires facets, and memberships score the papers."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from corpus.sparse import columns_of
from ontology.matching import Matcher, Related
from queries.bm25 import Scores
from queries.concept_index import ConceptIndex


@dataclass(frozen=True)
class Constraint:
    """A fired facet."""

    concept: str
    degree: float  # F(Q, BOC)
    satisfied_by: list[int]  # the concept, and any descendants that fire with it


def belonging(index: ConceptIndex, concepts: list[int]) -> csr_array:
    """Eq. 6, by concept and paper: memberships in the matched lattice concepts, each times its F."""
    return index.matches[concepts] @ index.memberships


def relevance(index: ConceptIndex, constraints: Collection[Constraint]) -> Scores:
    """Eq. 7. A paper meets a constraint as well as it belongs to the best concept that satisfies it, up to 1.

    Otherwise five kinds of cancer would outweigh cancer together with zinc, and the paper wants those first
    that meet the most constraints.
    """
    total = np.zeros(index.memberships.shape[1], np.float32)
    for constraint in constraints:
        scores, best = belonging(index, constraint.satisfied_by), np.zeros_like(total)
        np.maximum.at(best, scores.indices, scores.data)
        total += np.minimum(best, 1) * constraint.degree
    return total


class FacetMatcher:
    def __init__(self, index: ConceptIndex, related: Related, same: Callable[[str], Collection[str]]) -> None:
        self._index, self._same = index, same
        self._concepts = list(index.topics)
        self._matcher = Matcher(list(index.topics.values()), related)

    def fire(self, named: Iterable[str], topics: Collection[str]) -> list[Constraint]:
        """Each concept that the question names, with its descendants, and those that match all its topics.

        The rarest named concept fires with degree 1, and commoner ones with less: they say less of a paper.
        """
        rarity = {concept: self._rarity(concept) for concept in named if concept in self._index.numbers}
        constraints = [Constraint(c, round(r / max(rarity.values()), 3), self._under(c)) for c, r in rarity.items()]
        fired = {number for constraint in constraints for number in constraint.satisfied_by}
        for place, degree in sorted(self._matcher.matches(topics)):
            concept = self._concepts[place]
            if self._index.numbers[concept] not in fired:
                equals = self._numbers(concept)
                constraints.append(Constraint(concept, degree, equals))
                fired.update(equals)
        return constraints

    def _rarity(self, concept: str) -> float:
        holding = self._index.paper_counts[self._index.numbers[concept]]
        return math.log(1 + self._index.memberships.shape[1] / (1 + holding))

    def _under(self, topic: str) -> list[int]:
        below = (columns_of(self._index.descendants, number).tolist() for number in self._numbers(topic))
        return sorted(set().union(*below))

    def _numbers(self, concept: str) -> list[int]:
        return [self._index.numbers[id_] for id_ in self._same(concept) if id_ in self._index.numbers]
