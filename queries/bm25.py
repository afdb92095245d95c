"""BM25 over titles, abstracts and keywords, with every term's score in every paper worked out beforehand."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np
import Stemmer
from marisa_trie import Trie
from numpy.typing import NDArray

from corpus.paper import Paper
from corpus.sparse import from_rows
from corpus.stored import load_matrix, load_trie, save_matrix
from corpus.text import STOP_WORDS, words

# Lucene's defaults.
K1 = 1.2
B = 0.75

Scores = NDArray[np.float32]  # one for each paper


@lru_cache(maxsize=1 << 18)
def _stem(word: str) -> str:
    # A stemmer is not safe to share between threads.
    return "" if word in STOP_WORDS else str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems(text: str) -> list[str]:
    return list(filter(None, map(_stem, words(text))))


class TextIndex:
    def __init__(self, folder: Path) -> None:
        self._stems = load_trie(folder / "stems.marisa")
        self._scores = load_matrix(folder / "scores")

    @staticmethod
    def write(folder: Path, papers: Iterable[Paper]) -> None:
        column: dict[str, int] = defaultdict(count().__next__)
        texts = (" ".join((paper.text, *paper.keywords)) for paper in papers)
        counts = from_rows(Counter(map(column.__getitem__, stems(text))) for text in texts)
        lengths = counts.sum(axis=1)
        trie = Trie(column)
        scores = counts.T.tocsr()[[column[trie.restore_key(row)] for row in range(len(trie))]]
        if scores.nnz:
            holding = np.diff(scores.indptr)
            idf = np.log(1 + (len(lengths) - holding + 0.5) / (holding + 0.5))
            damping = K1 * (1 - B + B * lengths / lengths.mean())
            scores.data *= np.repeat(idf, holding) / (scores.data + damping[scores.indices])
        folder.mkdir()
        trie.save(str(folder / "stems.marisa"))
        save_matrix(folder / "scores", scores)

    def scores(self, question: str) -> Scores:
        rows = [self._stems[stem] for stem in stems(question) if stem in self._stems]
        return np.asarray(self._scores[rows].sum(axis=0), np.float32)
