"""Narrowing to the papers that hold facet values: concepts by their ids, and attributes such as `year:2021`."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from corpus.errors import RequestError
from corpus.sparse import columns_of
from queries.attributes import ATTRIBUTES
from queries.concept_index import Mask
from queries.request import SearchRequest
from queries.snapshot import Snapshot


@dataclass(frozen=True)
class Value:
    concept: str
    label: str
    facet: str


def value_of(snapshot: Snapshot, written: str, parameter: str = "concept") -> Value:
    name, _, label = written.partition(":")
    if name in ATTRIBUTES and label:
        return Value(written, label, name)
    if (concept := snapshot.concepts.get(written.strip())) is None:
        raise RequestError(f"{parameter}: this library has no concept {written[:80]!r}. Ids look like MESH:D009369.")
    return Value(concept.term.id, concept.term.label, concept.ontology)


def values_in(snapshot: Snapshot, request: SearchRequest, parameter: str) -> list[Value]:
    return list(dict.fromkeys(value_of(snapshot, written, parameter) for written in getattr(request, parameter)))


def papers_with(snapshot: Snapshot, value: Value) -> Mask:
    if not value.concept.startswith(f"{value.facet}:") or value.facet not in ATTRIBUTES:
        return snapshot.concept_index.papers_under([value.concept])
    attribute, mask = snapshot.attributes.by_name[value.facet], np.zeros(len(snapshot.knowledge.papers), bool)
    if value.label in attribute.values:
        mask[columns_of(attribute.papers_of_value, attribute.values[value.label])] = True
    return mask


def passing(snapshot: Snapshot, request: SearchRequest) -> Mask:
    """The papers that pass all of the request's filters."""
    mask = np.ones(len(snapshot.knowledge.papers), bool)
    for value in values_in(snapshot, request, "concept"):
        mask &= papers_with(snapshot, value)
    for value in values_in(snapshot, request, "without"):
        mask &= ~papers_with(snapshot, value)
    either = defaultdict(list)
    for value in values_in(snapshot, request, "any"):
        either[value.facet].append(papers_with(snapshot, value))
    for masks in either.values():
        mask &= np.any(masks, axis=0)
    if request.year_from or request.year_to:
        years = snapshot.attributes.years
        mask &= (years >= (request.year_from or 1)) & (years <= (request.year_to or 9999))
    if request.since:
        mask &= snapshot.attributes.added >= np.datetime64(request.since)
    return mask
