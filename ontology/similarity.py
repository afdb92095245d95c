"""The ontology measures of the MORE paper (Jiang et al., "Utilized Ontology-based Measures").

Paths and depths count nodes: a root has depth 1, and the path from a node to itself has length 1.
Each measure is scaled so that 1 is a node with itself and 0 is the least that its formula can give.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

# The nodes from a root down to one place of a concept. Positions under different roots have no path.
Position = tuple[str, ...]

Integers = NDArray[np.intp]
Scores = NDArray[np.float64]

# Takes the depths of two nodes, of their least common subsumer (LCS) and of the ontology.
Measure = Callable[[Integers, Integers, Integers, int], Scores]


def tree_position(tree_number: str) -> Position:
    """The position of a MeSH tree number.

    One virtual node, the category, lies above the top descriptors, and nothing joins the categories: any
    two diseases have a path, while a disease and a drug are one of the paper's pairs without a score.

    >>> tree_position("C04.557.337")
    ('C', 'C04', 'C04.557', 'C04.557.337')
    """
    parts = tree_number.split(".")
    return (tree_number[0], *(".".join(parts[: end + 1]) for end in range(len(parts))))


def shortest_path(a: Integers, b: Integers, lcs: Integers) -> Integers:
    return a + b - 2 * lcs + 1


def wup(a: Integers, b: Integers, lcs: Integers, depth: int) -> Scores:
    """Wu and Palmer: 2 depth(LCS) / (depth(a) + depth(b))."""
    return 2 * lcs / (a + b)


def lch(a: Integers, b: Integers, lcs: Integers, depth: int) -> Scores:
    """Leacock and Chodorow: -log(path / 2D), as a share of its greatest value, log 2D."""
    scores: Scores = 1 - np.log(shortest_path(a, b, lcs)) / np.log(2 * depth)
    return scores


def nam(a: Integers, b: Integers, lcs: Integers, depth: int) -> Scores:
    """Al-Mubaid and Nguyen: log((path - 1)(D - depth(LCS)) + 2), a distance, so turned round."""
    distance = np.log((shortest_path(a, b, lcs) - 1) * (depth - lcs) + 2)
    least, greatest = np.log(2), np.log((2 * depth - 2) * (depth - 1) + 2)
    scores: Scores = 1 - (distance - least) / (greatest - least or 1)  # a flat ontology has no range
    return scores


MEASURES: dict[str, Measure] = {"wup": wup, "lch": lch, "nam": nam}


def lcs_depth(a: Position, b: Position) -> int:
    """How many nodes two positions share from the root; 0 where they have no path."""
    return next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def similarity(measure: str, a: Collection[Position], b: Collection[Position], depth: int) -> float | None:
    """The best score over two concepts' positions, or None without a path. `depth` is the ontology's."""
    joined = [(len(p), len(q), lcs) for p, q in product(a, b) if (lcs := lcs_depth(p, q))]
    if not joined:
        return None
    depths_a, depths_b, lcs_depths = np.array(joined).T
    return float(MEASURES[measure](depths_a, depths_b, lcs_depths, depth).max())


class PositionIndex:
    """`similarity` for many pairs of concepts at once, in memory that is nearly linear in the positions."""

    def __init__(self, concepts: Sequence[Collection[Position]], depth: int) -> None:
        ordered = sorted({position for concept in concepts for position in concept})
        rank = {position: i for i, position in enumerate(ordered)}
        self._ranks = np.array([rank[p] for concept in concepts for p in concept], dtype=np.intp)
        self._counts = np.array([len(concept) for concept in concepts], dtype=np.intp)
        self._starts = np.cumsum(self._counts) - self._counts
        self._depths = np.array([len(position) for position in ordered], dtype=np.intp)
        self._minima = _range_minima(list(map(lcs_depth, ordered, ordered[1:])))
        self._table = _score_table(max([depth, 1, *map(len, ordered)]))

    def similarities(self, a: Integers, b: Integers) -> Scores:
        """A row per measure and a column per pair of concept numbers, with NaN where there is no path."""
        scores = np.full((len(self._table), len(a)), np.nan)
        sizes = self._counts[a] * self._counts[b]
        placed = np.flatnonzero(sizes)
        a, b, sizes = a[placed], b[placed], sizes[placed]
        firsts = np.cumsum(sizes) - sizes
        within = np.arange(sizes.sum()) - np.repeat(firsts, sizes)
        i, j = np.divmod(within, np.repeat(self._counts[b], sizes))
        p = self._ranks[np.repeat(self._starts[a], sizes) + i]
        q = self._ranks[np.repeat(self._starts[b], sizes) + j]
        side = self._table.shape[1]
        cells = (self._depths[p] * side + self._depths[q]) * side + self._lcs_depths(p, q)
        for row, table in zip(scores, self._table, strict=True):
            row[placed] = np.maximum.reduceat(table.ravel()[cells], firsts)
        return np.where(scores < 0, np.nan, scores)

    def _lcs_depths(self, p: Integers, q: Integers) -> Integers:
        # In sorted order, two positions share as much as the least of the neighbours between them do.
        low, high = np.minimum(p, q), np.maximum(p, q)
        level = np.frexp(np.maximum(high - low, 1))[1] - 1
        shared = np.minimum(self._minima[level, low], self._minima[level, high - (1 << level)])
        return np.where(p == q, self._depths[p], shared)


def _range_minima(values: list[int]) -> NDArray[np.int16]:
    """Row k holds the least of the 2**k values from each place on, so any range takes two look-ups."""
    rows = [np.array([*values, 0], dtype=np.int16)]
    for level in range(len(values).bit_length()):
        rows.append(np.minimum(rows[-1], np.roll(rows[-1], -(1 << level))))
    return np.stack(rows)


def _score_table(depth: int) -> Scores:
    """Every measure by the depths of two nodes and of their LCS, with -1 where there is no path."""
    a, b, lcs = np.indices((depth + 1,) * 3)
    joined = (lcs > 0) & (lcs <= np.minimum(a, b))
    table = np.full((len(MEASURES), *joined.shape), -1.0)
    table[:, joined] = [measure(a[joined], b[joined], lcs[joined], depth) for measure in MEASURES.values()]
    return table
