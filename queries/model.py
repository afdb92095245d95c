"""The model: all that is fitted to the corpus. Only training changes it; other additions apply it frozen."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from corpus.stored import load_json, save_json
from embeddings.settings import DEFAULT, Settings
from embeddings.vectors import WordVectors
from ontology.linking.wikifier import Statistics
from ontology.relatedness import InLinks

_VECTOR_FOLDERS = ("vectors", "concept-vectors")


@dataclass(frozen=True)
class Training:
    """The parts of a model that are plain values."""

    papers: int = 0  # that it was trained on
    seed: int = 0
    min_support: int = 0  # 0 until a training fixes it
    statistics: Statistics = field(default_factory=Statistics)
    settings: Settings = DEFAULT  # of the word vectors


@dataclass(frozen=True)
class Model:
    """Without arguments, the model of a library that was never trained."""

    training: Training = field(default_factory=Training)
    in_links: InLinks = field(default_factory=lambda: InLinks.from_papers([]))
    vectors: WordVectors | None = None
    concept_vectors: WordVectors | None = None  # by id, of the concepts that several papers mention

    def save(self, folder: Path) -> None:
        folder.mkdir()
        save_json(folder / "training.json", self.training)
        self.in_links.save(folder / "in-links")
        for name, vectors in zip(_VECTOR_FOLDERS, (self.vectors, self.concept_vectors), strict=True):
            if vectors:
                vectors.save(folder / name)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            load_json(folder / "training.json", Training),
            InLinks.load(folder / "in-links"),
            *(WordVectors.load(folder / name) if (folder / name).exists() else None for name in _VECTOR_FOLDERS),
        )
