"""One concept: what its ontology says of it, and where it stands in this library."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from corpus.errors import RequestError
from corpus.sparse import columns_of, values_of
from ontology.kinds import Kind
from ontology.terms import iri_of
from ontology.vocabulary import Concept
from queries.errors import NotFoundError
from queries.facets import FacetValue
from queries.filters import facet_of
from queries.neighbourhood import Graded, graded
from queries.similarity import Neighbour, neighbours
from queries.snapshot import Snapshot

_PATHS = 6
_CHILDREN = 15
_NEIGHBOURS = 10
_MATCHES = 12


@dataclass(frozen=True)
class ConceptView:
    generation: str
    concept: str
    iri: str
    label: str
    kind: Kind
    ontology: str
    facet: str
    definition: str
    synonyms: tuple[str, ...]
    count: int  # of the papers under it
    same: list[FacetValue]  # its equals in other ontologies
    paths: list[list[FacetValue]]  # each from a root down to one of its parents
    children: list[FacetValue]  # those with the most papers
    neighbours: list[Neighbour]  # by MORE's vectors
    lattice_concepts: list[Graded]  # with Eq. 3's degree of each match


def concept_view(snapshot: Snapshot, id_: str) -> ConceptView:
    if (concept := snapshot.concepts.get(id_)) is None:
        raise NotFoundError(f"This library has no concept {id_[:80]!r}. Ids look like MESH:D009369.")
    term, index = concept.term, snapshot.concept_index
    children, matched, near = [], [], []
    if (number := index.numbers.get(term.id)) is not None:
        below = (_counted(snapshot, index.ids[n]) for n in columns_of(snapshot.browsing_index.children, number))
        children = sorted((child for child in below if child.count), key=lambda child: -child.count)
        classes, degrees = columns_of(index.matches, number), values_of(index.matches, number)
        best = np.lexsort((-np.diff(index.memberships.indptr)[classes], -degrees))[:_MATCHES]
        matched = [graded(snapshot, classes[place], degrees[place]) for place in best]
    with suppress(RequestError):  # it has no vector
        near = neighbours(snapshot, term.id, _NEIGHBOURS)
    return ConceptView(
        generation=snapshot.generation,
        concept=term.id,
        iri=iri_of(term.id),
        label=term.label,
        kind=concept.kind,
        ontology=concept.ontology,
        facet=facet_of(concept),
        definition=term.definition,
        synonyms=(*term.synonyms, *term.aliases),
        count=_counted(snapshot, term.id).count,
        same=[_counted(snapshot, other) for other in concept.same if other != term.id],
        paths=[[_counted(snapshot, step) for step in path] for path in _paths(snapshot, concept)[:_PATHS] if path],
        children=children[:_CHILDREN],
        neighbours=near,
        lattice_concepts=matched,
    )


def _counted(snapshot: Snapshot, id_: str) -> FacetValue:
    index = snapshot.concept_index
    count = index.paper_counts[index.numbers[id_]] if id_ in index.numbers else 0
    return FacetValue(id_, snapshot.concepts.label(id_), int(count))


def _paths(snapshot: Snapshot, concept: Concept) -> list[list[str]]:
    """A descriptor has one for each tree number. Any other concept has one through each parent."""
    if concept.term.tree_numbers:
        above = sorted((number, id_) for id_ in concept.within for number in snapshot.concepts[id_].term.tree_numbers)
        return [[id_ for number, id_ in above if own.startswith(f"{number}.")] for own in concept.term.tree_numbers]
    return [_path_to(snapshot, parent) for parent in _parents(snapshot, concept)]


def _path_to(snapshot: Snapshot, concept: Concept) -> list[str]:
    path = [concept.term.id]
    while not concept.term.tree_numbers:
        unvisited = [parent for parent in _parents(snapshot, concept) if parent.term.id not in path]
        if not unvisited:
            return path
        concept = unvisited[0]
        path.insert(0, concept.term.id)
    return _paths(snapshot, concept)[0] + path


def _parents(snapshot: Snapshot, concept: Concept) -> list[Concept]:
    return list(filter(None, map(snapshot.concepts.get, concept.term.parents)))
