"""MORE's vectors as search uses them: one for each stem, and from those one for each paper and question."""

from pathlib import Path

import numpy as np

from corpus.sparse import from_rows
from corpus.stored import load_array, save_array
from embeddings.terms import whitened
from embeddings.vectors import Floats, WordVectors, unit_rows
from queries.bm25 import TextIndex, stem

# Chosen on the tuning splits.
WHITENING = 0.5
NEAR = 0.55  # the least cosine of a word that stands in for one of the question's
NEAREST = 3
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
        # A word of one or two papers is near whatever else those papers speak of.
        (rows,) = np.nonzero(stems.any(axis=1) & is_topical & (np.diff(text.by_stem.indptr) >= 3))
        rows = rows[[text.spellings[row][0].isalpha() for row in rows.tolist()]]
        folder.mkdir()
        save_array(folder / "papers", unit_rows(text.by_paper @ (stems * text.topicality[:, None])))
        save_array(folder / "stems", stems)
        save_array(folder / "offered-rows", rows)
        save_array(folder / "offered", stems[rows])

    def vector(self, rows: list[int], weights: Floats) -> Floats:
        return unit_rows(weights @ self._stems[rows])

    def near(self, rows: list[int]) -> list[list[tuple[int, float]]]:
        """For each stem, the nearest others and their cosines."""
        found = []
        for cosines in self._stems[rows] @ self._offered.T:
            (close,) = np.nonzero(cosines >= NEAR)
            others = [(int(self._offered_rows[c]), float(cosines[c])) for c in close[np.argsort(-cosines[close])]]
            found.append([other for other in others if other[0] not in rows][:NEAREST])
        return found
