"""Trained word vectors. They need numpy alone, so that a server starts quickly."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpus.errors import FileError
from corpus.text import STOP_WORDS, words

WORDS_FILE = "words.txt"  # a word a line, in the order of the rows
VECTORS_FILE = "vectors.npy"
LENGTHS_FILE = "lengths.npy"  # saved, so that loading reads no vector

Floats = NDArray[np.float32]


class WordVectors:
    def __init__(self, vocabulary: Sequence[str], matrix: Floats, lengths: Floats | None = None) -> None:
        self.vocabulary = vocabulary
        self.matrix = matrix
        self._lengths = np.linalg.norm(matrix, axis=1) if lengths is None else lengths
        self._rows = {word: row for row, word in enumerate(vocabulary)}

    def __len__(self) -> int:
        return len(self.vocabulary)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WORDS_FILE).write_text("".join(f"{word}\n" for word in self.vocabulary), encoding="utf-8")
        np.save(folder / VECTORS_FILE, self.matrix, allow_pickle=False)
        np.save(folder / LENGTHS_FILE, self._lengths, allow_pickle=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            vocabulary = (folder / WORDS_FILE).read_text(encoding="utf-8").splitlines()
            matrix = np.load(folder / VECTORS_FILE, mmap_mode="r", allow_pickle=False)
            lengths = np.load(folder / LENGTHS_FILE, allow_pickle=False)
        except (OSError, ValueError, EOFError) as error:
            raise FileError(folder, f"the word vectors cannot be read ({error}). Train again.") from error
        if not len(vocabulary) == len(matrix) == len(lengths):
            raise FileError(folder, "the words and their vectors differ in number. Train again.")
        return cls(vocabulary, matrix, lengths)

    def vector(self, term: str) -> Floats | None:
        """The mean of the term's word vectors, scaled to length 1.

        Function words count only where there are no others. One unknown word leaves the term without a
        vector, since "Erdheim disease" would otherwise be the same as "disease".
        """
        tokens = words(term)
        content = [word for word in tokens if word not in STOP_WORDS] or tokens
        if not content or any(word not in self._rows for word in content):
            return None
        mean: Floats = self.matrix[[self._rows[word] for word in content]].mean(axis=0)
        length = float(np.linalg.norm(mean))
        return mean / length if length else None

    def similarity(self, a: str, b: str) -> float | None:
        """The measure `more`: the cosine of two terms, or None if either has no vector."""
        first, second = self.vector(a), self.vector(b)
        if first is None or second is None:
            return None
        return float(np.clip(first @ second, -1, 1))

    def neighbours(self, term: str, count: int) -> list[tuple[str, float]]:
        """The nearest words with their cosines, best first, without function words or the term's own."""
        vector = self.vector(term)
        if vector is None or count <= 0:
            return []
        cosines = np.clip(self.matrix @ vector / np.where(self._lengths > 0, self._lengths, 1), -1, 1)
        unwanted = [self._rows[word] for word in STOP_WORDS.union(words(term)) if word in self._rows]
        cosines[unwanted] = -np.inf
        count = min(count, len(self) - len(unwanted))
        best = np.argpartition(-cosines, count - 1)[:count]
        ranked = sorted(best, key=lambda row: (-cosines[row], row))
        return [(self.vocabulary[row], float(cosines[row])) for row in ranked]
