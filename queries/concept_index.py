"""Which papers stand under which concepts, and in which lattice concepts, as sparse matrices."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corpus.sparse import columns_of, from_rows
from corpus.stored import load_array, load_json, load_matrix, save_array, save_json, save_matrix
from ontology.kinds import Kind
from ontology.knowledge import Concepts, Knowledge
from ontology.matching import RELEVANCE_THRESHOLD
from ontology.terms import SPECIES
from ontology.vocabulary import Concept

Mask = NDArray[np.bool_]  # one for each paper


@dataclass(frozen=True)
class _Listing:
    """The concepts that have papers or matches, and their ancestors, in the order of the matrices."""

    ids: list[str]
    facets: list[str]
    kinds: list[str]
    topics: dict[str, tuple[str, ...]]  # of those that match a lattice concept


class ConceptIndex:
    def __init__(self, folder: Path) -> None:
        listing = load_json(folder / "concepts.json", _Listing)
        self.ids, self.topics = listing.ids, listing.topics
        self.facets = np.array(listing.facets, dtype=str)
        self.kinds = np.array(listing.kinds, dtype=str)
        self.numbers = {id_: number for number, id_ in enumerate(self.ids)}
        self.concepts_of_paper = load_matrix(folder / "concepts-of-paper")  # through ll:within
        self.papers_of_concept = load_matrix(folder / "papers-of-concept")
        self.paper_counts = np.diff(self.papers_of_concept.indptr)
        self.direct_counts = load_array(folder / "direct-counts")  # without the papers of its descendants
        self.subjects = load_matrix(folder / "subjects")  # by paper, its own links at or above rho
        self.descendants = load_matrix(folder / "descendants")  # each concept's, and itself
        self.matches = load_matrix(folder / "matches")  # F, by concept and lattice concept
        self.memberships = load_matrix(folder / "memberships")  # by lattice concept and paper

    @staticmethod
    def write(folder: Path, knowledge: Knowledge, concepts: Concepts) -> None:
        classes = knowledge.classes.values()
        matched = {id_ for lattice_class in classes for id_ in lattice_class.matches}
        direct = matched.union(*knowledge.links.values())
        ids = sorted({ancestor for id_ in direct for ancestor in concepts[id_].within})
        column = {id_: number for number, id_ in enumerate(ids)}
        row = {paper: number for number, paper in enumerate(knowledge.papers)}

        # A MeSH ancestor may have ancestors of its own, in trees that hold none of these papers.
        within = from_rows(([column[a] for a in concepts[id_].within if a in column] for id_ in ids), len(ids))
        links = from_rows(([column[id_] for id_ in knowledge.links[paper]] for paper in row), len(ids))
        under = (links @ within).astype(bool)
        subjects = (
            [column[c] for c, link in knowledge.links[p].items() if link.relevance >= RELEVANCE_THRESHOLD] for p in row
        )
        matrices: dict[str, csr_array] = {
            "concepts-of-paper": under,
            "papers-of-concept": under.T.tocsr(),
            "subjects": from_rows(subjects, len(ids), bool),
            "descendants": within.astype(bool).T.tocsr(),
            "matches": from_rows(({column[i]: f for i, f in c.matches.items()} for c in classes), len(ids)).T.tocsr(),
            "memberships": from_rows(({row[p]: mu for p, mu in c.concept.extent.items()} for c in classes), len(row)),
        }
        folder.mkdir()
        for name, matrix in matrices.items():
            save_matrix(folder / name, matrix)
        save_array(folder / "direct-counts", np.bincount(links.indices, minlength=len(ids)))
        topics = {id_: knowledge.descriptions.get(id_) or concepts[id_].same[:1] for id_ in matched}
        listed = [concepts[id_] for id_ in ids]
        save_json(folder / "concepts.json", _Listing(ids, list(map(_facet, listed)), [c.kind for c in listed], topics))

    def papers_under(self, ids: Iterable[str]) -> Mask:
        """The papers that stand under all of these concepts."""
        under_all = np.ones(self.concepts_of_paper.shape[0], bool)
        for id_ in ids:
            under = np.zeros_like(under_all)
            if id_ in self.numbers:
                under[columns_of(self.papers_of_concept, self.numbers[id_])] = True
            under_all &= under
        return under_all


def _facet(concept: Concept) -> str:
    """MeSH's "TP53 protein, human" would be a third copy of a gene, and crowd out the drugs."""
    if concept.kind is Kind.GENE and concept.ontology == "mesh-supp" and len(concept.same) > 1:
        return ""
    return SPECIES.name if concept.kind is Kind.SPECIES else concept.ontology
