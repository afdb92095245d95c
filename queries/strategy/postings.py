"""Inverted lists on disk: for each key, the sorted numbers of the papers or the places that hold it."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corpus.stored import load_array, load_trie, save_array

Numbers = NDArray[np.int64]


class Postings:
    def __init__(self, folder: Path) -> None:
        self._keys = load_trie(folder / "keys.marisa")
        self._offsets = load_array(folder / "offsets")
        self._numbers = load_array(folder / "numbers")

    @staticmethod
    def write(folder: Path, rows: Iterable[Iterable[str]]) -> None:
        """A row holds the keys of its number."""
        known: dict[str, int] = defaultdict(count().__next__)
        held, ends = array("i"), array("q", [0])
        for row in rows:
            held.extend(map(known.__getitem__, row))
            ends.append(len(held))
        Postings.write_numbered(folder, list(known), np.asarray(held), np.asarray(ends))

    @staticmethod
    def write_numbered(folder: Path, keys: Sequence[str], held: NDArray[np.int32], ends: NDArray[np.integer]) -> None:
        """Row n holds the keys at `held[ends[n] : ends[n + 1]]`. A key may be listed more than once."""
        trie = Trie(keys)
        columns = np.fromiter(map(trie.__getitem__, keys), np.int32, len(keys))[held]
        ends = ends.astype(np.int32 if len(held) < 2**31 else np.int64, copy=False)
        # Transposing is a counting sort.
        inverted = csr_array((np.ones(len(held), bool), columns, ends), (len(ends) - 1, len(trie))).tocsc()
        folder.mkdir()
        trie.save(str(folder / "keys.marisa"))
        save_array(folder / "offsets", inverted.indptr)
        save_array(folder / "numbers", inverted.indices)

    def starting(self, prefix: str) -> list[str]:
        return list(self._keys.iterkeys(prefix))

    def holding(self, keys: Iterable[str]) -> Numbers:
        """Key after key, so sorted only if there is one."""
        rows = (row for row in map(self._keys.get, keys) if row is not None)
        lists = [self._numbers[self._offsets[row] : self._offsets[row + 1]] for row in rows]
        return np.concatenate([np.empty(0, np.int64), *lists])

    def every_number(self) -> Numbers:
        return self._numbers
