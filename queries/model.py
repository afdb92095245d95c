"""The model: all that is fitted to the corpus. Only training changes it; other additions apply it frozen."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from corpus.stored import load_json, save_json
from embeddings.vectors import WordVectors
from ontology.linking.wikifier import Statistics
from ontology.relatedness import InLinks


@dataclass(frozen=True)
class Training:
    """The parts of a model that are plain values."""

    papers: int = 0  # that it was trained on
    seed: int = 0
    min_support: int = 0  # 0 until a training fixes it
    statistics: Statistics = field(default_factory=Statistics)


@dataclass(frozen=True)
class Model:
    """Without arguments, the model of a library that was never trained."""

    training: Training = field(default_factory=Training)
    in_links: InLinks = field(default_factory=lambda: InLinks.from_papers([]))
    vectors: WordVectors | None = None

    def save(self, folder: Path) -> None:
        folder.mkdir()
        save_json(folder / "training.json", self.training)
        self.in_links.save(folder / "in-links")
        if self.vectors:
            self.vectors.save(folder / "vectors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            load_json(folder / "training.json", Training),
            InLinks.load(folder / "in-links"),
            WordVectors.load(folder / "vectors") if (folder / "vectors").exists() else None,
        )
