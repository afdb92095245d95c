"""What browsing needs beyond the facets: concepts by the words of their names, and both hierarchies downwards.

Concepts and lattice concepts have the same numbers here as in the concept index.
"""

from bisect import bisect_left
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.sparse import from_rows
from corpus.stored import Rows, load_array, load_matrix, save_array, save_matrix
from corpus.text import words
from ontology.knowledge import Concepts, Knowledge
from ontology.store.schema import Minter
from ontology.terms import Term
from queries.concept_index import ConceptIndex


class BrowsingIndex:
    def __init__(self, folder: Path) -> None:
        self._words = Rows(folder / "words", str)
        self._concepts_of_word = load_matrix(folder / "concepts-of-word")
        self.children = load_matrix(folder / "children")
        self.is_root = load_array(folder / "is-root")  # of its facet
        self.class_keys = load_array(folder / "class-keys")  # the ends of their IRIs
        self.intents = load_matrix(folder / "intents")  # by lattice concept and concept
        self.superclasses = load_matrix(folder / "superclasses")  # with Definition 4's similarity
        self.subclasses = load_matrix(folder / "subclasses")

    @staticmethod
    def write(folder: Path, knowledge: Knowledge, concepts: Concepts, index: ConceptIndex) -> None:
        terms, column = [concepts[id_].term for id_ in index.ids], index.numbers
        named = defaultdict(list)
        for number, term in enumerate(terms):
            for word in set(words(" ".join(names_of(term)))):
                named[word].append(number)
        parents = from_rows(([column[p] for p in term.parents if p in column] for term in terms), len(terms), bool)
        below, above = parents.nonzero()
        is_root = np.ones(len(terms), bool)
        is_root[below[index.facets[below] == index.facets[above]]] = False

        row = {intent: number for number, intent in enumerate(knowledge.classes)}
        order = ({row[p]: s for p, s in c.concept.parents.items()} for c in knowledge.classes.values())
        superclasses = from_rows(order, len(row))
        keys = [Minter("").lattice_class(intent).rpartition("/")[2] for intent in row]

        folder.mkdir()
        Rows.write(folder / "words", sorted(named))
        save_matrix(folder / "concepts-of-word", from_rows(map(named.__getitem__, sorted(named)), len(terms), bool))
        save_matrix(folder / "children", parents.T.tocsr())
        save_array(folder / "is-root", is_root)
        save_array(folder / "class-keys", np.array(keys, "S"))
        save_matrix(folder / "intents", from_rows(([column[t] for t in intent] for intent in row), len(terms), bool))
        save_matrix(folder / "superclasses", superclasses)
        save_matrix(folder / "subclasses", superclasses.T.tocsr())

    def named_with(self, beginnings: list[str]) -> NDArray[np.bool_]:
        """The concepts that have, somewhere among their names, a word that begins with each of these."""
        matrix = self._concepts_of_word
        times = np.zeros(matrix.shape[1], int)
        for beginning in beginnings:
            first, end = (bisect_left(self._words, bound) for bound in (beginning, f"{beginning}\U0010ffff"))
            times[matrix.indices[matrix.indptr[first] : matrix.indptr[end]]] += 1  # once, however often it repeats
        return np.asarray(times == len(beginnings))


def names_of(term: Term) -> tuple[str, ...]:
    return term.label, *term.synonyms, *term.aliases
