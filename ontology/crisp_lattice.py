"""The concepts of a yes-or-no context and their order, a whole batch of concepts at a time.

Adding one attribute to a concept's intent and closing it gives a subconcept. For a batch of extents, one
sparse product counts every attribute in every extent, which gives both the intents and those subconcepts'
sizes. A second product, over random 64-bit keys of the objects, names each subconcept without building its
extent: two of a million concepts share a name once in 30 million lattices.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corpus.sparse import columns_of

Numbers = NDArray[Any]

_BATCH = 2048  # concepts; keeps the temporary arrays small


@dataclass
class CrispLattice:
    """Concepts by number. Extents and intents are sorted rows and columns of the incidence matrix."""

    extents: list[Numbers] = field(default_factory=list)
    intents: list[Numbers] = field(default_factory=list)
    parents: list[list[int]] = field(default_factory=list)


def crisp_lattice(incidence: csr_array, min_support: int = 1) -> CrispLattice:
    """The top, the attribute concepts, and all other concepts with at least `min_support` objects."""
    lattice = CrispLattice()
    objects = incidence.shape[0]
    if not objects:
        return lattice
    incidence = incidence.astype(np.int32)
    keys = np.random.default_rng(0).integers(1, 2**64, objects, np.uint64)
    entry_keys = np.repeat(keys, np.diff(incidence.indptr))
    keyed = csr_array((entry_keys, incidence.indices, incidence.indptr), incidence.shape)

    by_attribute = incidence.T.tocsr()
    seeds = [
        np.arange(objects, dtype=np.int32),
        *(columns_of(by_attribute, m) for m in range(incidence.shape[1])),
    ]
    named = {int(keys[extent].sum()): extent for extent in seeds if len(extent)}
    number_of = {name: number for number, name in enumerate(named)}
    lattice.extents += named.values()

    steps = []
    while (first := len(lattice.intents)) < len(lattice.extents):
        batch = _matrix(lattice.extents[first : first + _BATCH], objects)
        counts, names = (
            (batch @ incidence).sorted_indices(),
            (batch.astype(np.uint64) @ keyed).sorted_indices(),
        )
        sizes = np.diff(batch.indptr)
        rows = np.repeat(np.arange(len(sizes)), np.diff(counts.indptr))
        shared = counts.data == sizes[rows]
        lattice.intents += _split(counts.indices[shared], rows[shared], len(sizes))

        (step,) = np.nonzero(~shared & (counts.data >= min_support))
        step = step[np.argsort(sizes[rows[step]], kind="stable")]  # so a new extent is cut from a small parent
        distinct, earliest, which = np.unique(names.data[step], return_index=True, return_inverse=True)
        known = len(number_of)
        children = np.array([number_of.setdefault(name, len(number_of)) for name in distinct.tolist()], np.int64)
        new = step[earliest[children >= known]]
        lattice.extents += _narrowed(batch[rows[new]], counts.indices[new], incidence)
        steps.append(np.unique((rows[step] + first) << 32 | children[which], return_counts=True))

    _order_frequent(lattice, *map(np.concatenate, zip(*steps, strict=True)))
    _order_rare(lattice, min_support)
    return lattice


def _narrowed(extents: csr_array, attributes: Numbers, incidence: csr_array) -> list[Numbers]:
    """Of each extent, the objects that have its attribute."""
    if not len(attributes):
        return []
    rows = np.repeat(np.arange(len(attributes)), np.diff(extents.indptr))
    kept = incidence[extents.indices, attributes[rows]] > 0
    return _split(extents.indices[kept], rows[kept], len(attributes))


def _order_frequent(lattice: CrispLattice, pairs: Numbers, times: Numbers) -> None:
    """A subconcept is a direct one if each attribute that it adds leads to it."""
    parents, children = pairs >> 32, pairs & 0xFFFFFFFF
    lengths = np.array([len(intent) for intent in lattice.intents])
    direct = times == lengths[children] - lengths[parents]
    lattice.parents = [[] for _ in lattice.intents]
    for parent, child in zip(parents[direct].tolist(), children[direct].tolist(), strict=True):
        lattice.parents[child].append(parent)


def _order_rare(lattice: CrispLattice, min_support: int) -> None:
    """No step leads to an attribute concept below the support. Its superconcepts all hold its first object."""
    rare = [number for number, extent in enumerate(lattice.extents) if len(extent) < min_support]
    if not rare:
        return
    by_object = _matrix(lattice.extents, len(lattice.extents[0])).T.tocsr()
    intents = [frozenset(intent.tolist()) for intent in lattice.intents]
    for child in rare:
        holding = columns_of(by_object, lattice.extents[child][0]).tolist()
        above = [number for number in holding if intents[number] < intents[child]]
        lattice.parents[child] = [p for p in above if not any(intents[p] < intents[other] for other in above)]


def _matrix(extents: list[Numbers], objects: int) -> csr_array:
    ends = np.cumsum([0, *map(len, extents)], dtype=np.int32)
    return csr_array((np.ones(ends[-1], np.int32), np.concatenate(extents), ends), (len(extents), objects))


def _split(values: Numbers, rows: Numbers, count: int) -> list[Numbers]:
    ends = np.searchsorted(rows, np.arange(count + 1)).tolist()
    return [values[start:end] for start, end in pairwise(ends)]
