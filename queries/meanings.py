"""MORE's vectors as search uses them: one for each stem, and from those one for each paper and question."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from corpus.sparse import columns_of, from_rows
from corpus.stored import load_array, save_array
from embeddings.terms import whitened
from embeddings.vectors import Floats, WordVectors, unit_rows
from queries.bm25 import TextIndex, stem

# Chosen on the tuning splits.
WHITENING = 0.5
NEAR = 0.45  # the least cosine of a word that stands in for one of the question's
NEAREST = 3
MIN_PAPERS = 5  # a word of a few papers is near whatever else those speak of
MIN_NEW = 0.3  # of a stand-in's papers lack the word; "colorectal" only ever goes with "cancer"
MIN_TOPICALITY = 0.35  # below it are the words of any report, which are near their opposites: "increase", "whereas"


class MeaningIndex:
    def __init__(self, folder: Path) -> None:
        self.papers: Floats = load_array(folder / "papers")
        self._stems: Floats = load_array(folder / "stems")  # 0 where a stem has none
        self._offered_rows = load_array(folder / "offered-rows")
        self._offered: Floats = load_array(folder / "offered")

    @staticmethod
    def write(folder: Path, text: TextIndex, trained: WordVectors) -> None:
        uses = zip(map(stem, trained.vocabulary), trained.counts.tolist(), strict=True)
        stem_of_word = from_rows(({text.stems[s]: n} if s in text.stems else {} for s, n in uses), len(text.stems))
        stems = unit_rows(stem_of_word.T @ whitened(trained, WHITENING).matrix)
        is_topical = text.topicality >= MIN_TOPICALITY
        (rows,) = np.nonzero(stems.any(axis=1) & is_topical & (np.diff(text.by_stem.indptr) >= MIN_PAPERS))
        rows = rows[[text.spellings[row][0].isalpha() for row in rows.tolist()]]
        folder.mkdir()
        save_array(folder / "papers", unit_rows(text.by_paper @ (stems * text.topicality[:, None])))
        save_array(folder / "stems", stems)
        save_array(folder / "offered-rows", rows)
        save_array(folder / "offered", stems[rows])

    def vector(self, rows: list[int], weights: Floats) -> Floats:
        return unit_rows(weights @ self._stems[rows])

    def stand_ins(self, text: TextIndex, rows: list[int]) -> Iterator[tuple[int, int, float]]:
        """Each topical stem of a question, with each of its nearest others and their cosine."""
        topical = [row for row in rows if text.topicality[row] >= MIN_TOPICALITY]
        for row, cosines in zip(topical, self._stems[topical] @ self._offered.T, strict=True):
            (close,) = np.nonzero(cosines >= NEAR)
            lacks_it = text.scores([row]) == 0
            near = ((row, int(self._offered_rows[c]), float(cosines[c])) for c in close[np.argsort(-cosines[close])])
            new = (n for n in near if n[1] not in rows and lacks_it[columns_of(text.by_stem, n[1])].mean() >= MIN_NEW)
            yield from islice(new, NEAREST)
