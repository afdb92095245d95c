"""Finding things by how the words of their names begin."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.sparse import from_rows
from corpus.stored import Rows, load_matrix, save_matrix
from corpus.text import words


class NameIndex:
    def __init__(self, folder: Path) -> None:
        self._words = Rows(folder / "words", str)
        self._things_of_word = load_matrix(folder / "things-of-word")

    @staticmethod
    def write(folder: Path, names: Collection[str]) -> None:
        named = defaultdict(list)
        for number, name in enumerate(names):
            for word in set(words(name)):
                named[word].append(number)
        folder.mkdir()
        Rows.write(folder / "words", sorted(named))
        save_matrix(folder / "things-of-word", from_rows(map(named.__getitem__, sorted(named)), len(names), bool))

    def holding(self, beginnings: list[str]) -> NDArray[np.bool_]:
        """For each thing, whether it has a word that begins with each of these."""
        matrix = self._things_of_word
        times = np.zeros(matrix.shape[1], int)
        for beginning in beginnings:
            first, end = (bisect_left(self._words, bound) for bound in (beginning, f"{beginning}\U0010ffff"))
            times[matrix.indices[matrix.indptr[first] : matrix.indptr[end]]] += 1  # once, however often it repeats
        return np.asarray(times == len(beginnings))
