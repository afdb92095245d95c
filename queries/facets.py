"""Counting the hits under each concept, and choosing the values worth showing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpus.sparse import columns_of
from ontology.terms import KEYPHRASES, SPECIES, WIKIPEDIA
from queries.concept_index import ConceptIndex
from queries.snapshot import Snapshot

VALUES_SHOWN = 10

_CANDIDATES = 5 * VALUES_SHOWN
_NEARLY_ALL = 0.8  # of a concept's hits; a descendant that holds so many says the same more exactly


@dataclass(frozen=True)
class FacetValue:
    concept: str
    label: str
    count: int


@dataclass(frozen=True)
class Facet:
    name: str
    title: str
    values: list[FacetValue]


def count_facets(snapshot: Snapshot, hits: NDArray[np.intp]) -> list[Facet]:
    index = snapshot.concept_index
    papers = index.concepts_of_paper.shape[0]
    in_library = index.paper_counts
    is_everything = len(hits) == papers
    counts = (
        in_library if is_everything else np.bincount(index.concepts_of_paper[hits].indices, minlength=len(in_library))
    )

    # A value tells about the hits by being common among them and rare in the library. With nothing to
    # compare the hits to, rarity alone has to do.
    (present,) = np.nonzero(counts)
    share = 1 if is_everything else counts[present] / len(hits)
    telling = counts[present] * np.log(share * papers / in_library[present])
    # Papers name Neoplasms. Nobody names Neoplasms by Site, which only gathers others.
    telling *= np.sqrt((index.direct_counts[present] + 1) / (in_library[present] + 1))
    ranked = present[np.argsort(-telling, kind="stable")]

    facets = []
    releases = [*(loaded.release for loaded in snapshot.vocabulary.loaded), SPECIES, KEYPHRASES, WIKIPEDIA]
    for release in sorted(releases, key=lambda release: release.name not in ("mesh", "go")):
        candidates = ranked[index.facets[ranked] == release.name][:_CANDIDATES].tolist()
        shown = [number for number in candidates if not _is_redundant(index, number, counts)][:VALUES_SHOWN]
        values = [FacetValue(index.ids[n], snapshot.concepts.label(index.ids[n]), int(counts[n])) for n in shown]
        if values:
            facets.append(Facet(release.name, release.title, sorted(values, key=lambda value: -value.count)))
    return facets


def _is_redundant(index: ConceptIndex, concept: int, counts: NDArray[np.intp]) -> bool:
    below = columns_of(index.descendants, concept)
    close = below[(counts[below] >= _NEARLY_ALL * counts[concept]) & (below != concept)]
    # MeSH has pairs that each stand under the other.
    return any(concept not in columns_of(index.descendants, other) for other in close[:2])
