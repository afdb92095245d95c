"""What browsing needs beyond the facets: concepts by the words of their names, and both hierarchies downwards.

Concepts and lattice concepts have the same numbers here as in the concept index.
"""

from functools import cached_property
from pathlib import Path

import numpy as np

from corpus.sparse import from_rows
from corpus.stored import load_array, load_matrix, save_array, save_matrix
from ontology.knowledge import Concepts, Knowledge
from ontology.store.schema import class_key
from ontology.terms import Term
from queries.concept_index import ConceptIndex
from queries.names import NameIndex


class BrowsingIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.children = load_matrix(folder / "children")
        self.is_root = load_array(folder / "is-root")  # of its facet
        self.class_keys = load_array(folder / "class-keys")  # the ends of their IRIs
        self.intents = load_matrix(folder / "intents")  # by lattice concept and concept
        self.superclasses = load_matrix(folder / "superclasses")  # with Definition 4's similarity
        self.subclasses = load_matrix(folder / "subclasses")

    @staticmethod
    def write(folder: Path, knowledge: Knowledge, concepts: Concepts, index: ConceptIndex) -> None:
        terms, column = [concepts[id_].term for id_ in index.ids], index.numbers
        parents = from_rows(([column[p] for p in term.parents if p in column] for term in terms), len(terms), bool)
        below, above = parents.nonzero()
        is_root = np.ones(len(terms), bool)
        is_root[below[index.facets[below] == index.facets[above]]] = False

        row = {intent: number for number, intent in enumerate(knowledge.classes)}
        order = ({row[p]: s for p, s in c.concept.parents.items()} for c in knowledge.classes.values())
        superclasses = from_rows(order, len(row))
        keys = list(map(class_key, row))

        folder.mkdir()
        NameIndex.write(folder / "names", [" ".join(names_of(term)) for term in terms])
        save_matrix(folder / "children", parents.T.tocsr())
        save_array(folder / "is-root", is_root)
        save_array(folder / "class-keys", np.array(keys, "S"))
        save_matrix(folder / "intents", from_rows(([column[t] for t in intent] for intent in row), len(terms), bool))
        save_matrix(folder / "superclasses", superclasses)
        save_matrix(folder / "subclasses", superclasses.T.tocsr())

    @cached_property
    def names(self) -> NameIndex:
        """All of a concept's names count as one."""
        return NameIndex(self._folder / "names")


def names_of(term: Term) -> tuple[str, ...]:
    return term.label, *term.synonyms, *term.aliases
