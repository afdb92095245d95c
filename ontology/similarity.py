"""The ontology measures of the MORE paper (Jiang et al., "Utilized Ontology-based Measures").

Paths and depths count nodes: a root has depth 1, and the path from a node to itself has length 1.
Each measure is scaled so that 1 is a node with itself and 0 is the least that its formula can give.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ontology.terms import Term

# The nodes from a root down to one place of a concept. Positions under different roots have no path.
Position = tuple[str, ...]

# Of a concept without tree numbers, the shortest. Some GO terms have hundreds of paths to their root, and a pair of
# words costs the product of their positions.
MAX_POSITIONS = 4

# The table of scores grows with the cube of the depth. A path keeps this many nodes, twice as many as MeSH has.
MAX_DEPTH = 28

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


class Paths:
    """Positions in any ontology: by tree numbers where a term has them, and otherwise below its parents."""

    def __init__(self, term_of: Callable[[str], Term | None]) -> None:
        self._term_of = term_of
        self._found: dict[str, list[Position]] = {}

    def positions(self, id_: str) -> list[Position]:
        pending, entered = [id_], {id_}
        while id_ not in self._found:
            term = self._term_of(pending[-1]) or Term(pending[-1], "")
            parents = () if term.tree_numbers else term.parents
            # A parent that was entered and is not found yet closes a cycle, and is passed over.
            if parent := next((p for p in parents if p not in entered and p not in self._found), None):
                pending.append(parent)
                entered.add(parent)
                continue
            above = sorted((position for p in parents for position in self._found.get(p, ())), key=len)
            below = [(*position[: MAX_DEPTH - 1], term.id) for position in above[:MAX_POSITIONS]]
            own = list(map(tree_position, term.tree_numbers))
            self._found[pending.pop()] = own or below or [(term.id,)]
        return self._found[id_]


def root_depths(positions: Collection[Position], known: Mapping[str, int]) -> dict[str, int]:
    """The formulas' D for each root: its ontology's known depth, or that of its deepest position here."""
    depths = {position[0]: known.get(position[0], 0) for position in positions}
    for position in positions:
        depths[position[0]] = max(depths[position[0]], len(position))
    return depths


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


def similarity(
    measure: str, a: Collection[Position], b: Collection[Position], known_depths: Mapping[str, int]
) -> float | None:
    """The best score over two concepts' positions, or None without a path."""
    depths = root_depths([*a, *b], known_depths)
    joined = [(np.array([len(p), len(q), lcs]), p[0]) for p, q in product(a, b) if (lcs := lcs_depth(p, q))]
    return max((float(MEASURES[measure](p, q, lcs, depths[root])) for (p, q, lcs), root in joined), default=None)


class PositionIndex:
    """`similarity` for many pairs of concepts at once, in memory that is nearly linear in the positions."""

    def __init__(self, concepts: Sequence[Collection[Position]], known_depths: Mapping[str, int]) -> None:
        ordered = sorted({position for concept in concepts for position in concept})
        rank = {position: i for i, position in enumerate(ordered)}
        self._ranks = np.array([rank[p] for concept in concepts for p in concept], dtype=np.intp)
        self._counts = np.array([len(concept) for concept in concepts], dtype=np.intp)
        self._starts = np.cumsum(self._counts) - self._counts
        self._depths = np.array([len(position) for position in ordered], dtype=np.intp)
        self._minima = _range_minima(list(map(lcs_depth, ordered, ordered[1:])))
        depths = root_depths(ordered, known_depths)
        distinct = sorted({1, *depths.values()})
        self._table = np.stack([_score_table(depth, distinct[-1]) for depth in distinct], axis=1)
        self._layers = np.searchsorted(distinct, [depths[position[0]] for position in ordered])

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
        side = self._table.shape[-1]
        cells = ((self._layers[p] * side + self._depths[p]) * side + self._depths[q]) * side + self._lcs_depths(p, q)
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


def _score_table(depth: int, deepest: int) -> Scores:
    """Every measure by the depths of two nodes and of their LCS, with -1 where there is no path."""
    a, b, lcs = np.indices((deepest + 1,) * 3)
    joined = (lcs > 0) & (lcs <= np.minimum(a, b)) & (np.maximum(a, b) <= depth)
    table = np.full((len(MEASURES), *joined.shape), -1.0)
    table[:, joined] = [measure(a[joined], b[joined], lcs[joined], depth) for measure in MEASURES.values()]
    return table
