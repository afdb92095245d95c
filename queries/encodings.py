"""Each paper's vector from a sentence encoder, kept beside the encoder so that it is computed once."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from corpus.paper import Paper
from corpus.stored import load_array, save_array
from embeddings.vectors import Floats
from queries.bm25 import Scores

if TYPE_CHECKING:
    from embeddings.encoder import Encoder

_TINY = 1e-6


class Encodings:
    def __init__(self, model: Path, folder: Path) -> None:
        self._model = model
        self._vectors: Floats = load_array(folder / "vectors")
        self._keys = load_array(folder / "keys")

    @staticmethod
    def write(folder: Path, keys: list[str], vectors: dict[str, Floats]) -> None:
        folder.mkdir()
        save_array(folder / "keys", np.array(keys, "S"))
        save_array(folder / "vectors", np.array([vectors[key] for key in keys], np.float32))

    def by_key(self) -> dict[str, Floats]:
        return dict(zip(self._keys.astype(str).tolist(), self._vectors, strict=True))

    def scores(self, question: str) -> Scores:
        """Encoders differ in how near they put unrelated texts, so the average paper is 0 and a cosine of 1 is 1."""
        cosines = self._vectors @ self._encoder.of_question(question)
        average = cosines.mean()
        return np.asarray(np.maximum(cosines - average, 0) / max(1 - average, _TINY), np.float32)

    @cached_property
    def _encoder(self) -> "Encoder":
        from embeddings.encoder import Encoder

        return Encoder(self._model)


def key_of(paper: Paper) -> str:
    return hashlib.sha256(paper.text.encode()).hexdigest()[:32]
