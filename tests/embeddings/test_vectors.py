import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from corpus.errors import FileError
from embeddings.vectors import VECTORS_FILE, WORDS_FILE, WordVectors

ROWS = {
    "heart": [2, 0],
    "cardiac": [4, 1],
    "failure": [0, 2],
    "of": [3, 0],
    "anemia": [-1, 0],
    "心": [-1, -2],
}


@pytest.fixture
def vectors() -> WordVectors:
    return WordVectors(list(ROWS), np.array(list(ROWS.values()), dtype=np.float32), np.arange(len(ROWS), 0, -1))


def test_a_phrase_is_the_mean_of_its_content_words(vectors: WordVectors) -> None:
    assert vectors.similarity("Failure of the HEART", "heart") == pytest.approx(0.5**0.5)
    assert vectors.similarity("heart", "anemia") == -1


@pytest.mark.parametrize("term", ["kidney", "kidney failure", "", "?!", "the"])
def test_a_term_with_an_unknown_word_has_no_vector(vectors: WordVectors, term: str) -> None:
    assert vectors.similarity(term, "heart") is None


def test_the_nearest_words_come_best_first_without_the_rare_ones(vectors: WordVectors) -> None:
    heart = vectors.vector("heart")
    assert vectors.nearest(heart, 3) == ["heart", "of", "cardiac"]
    assert vectors.nearest(heart, 99, min_count=4) == ["heart", "cardiac", "failure"]


def test_saved_vectors_load_memory_mapped(vectors: WordVectors, tmp_path: Path) -> None:
    vectors.save(tmp_path / "new")
    loaded = WordVectors.load(tmp_path / "new")
    assert isinstance(loaded.matrix.base, np.memmap)
    assert loaded.vocabulary == list(ROWS)
    assert np.array_equal(loaded.matrix, vectors.matrix)
    assert np.array_equal(loaded.counts, vectors.counts)


@pytest.mark.parametrize("name", [WORDS_FILE, VECTORS_FILE])
def test_a_truncated_file_gets_a_clear_message(vectors: WordVectors, tmp_path: Path, name: str) -> None:
    vectors.save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-12])
    with pytest.raises(FileError, match="litlattice train"):
        WordVectors.load(tmp_path)


def test_loading_and_declining_to_train_import_no_heavy_library(vectors: WordVectors, tmp_path: Path) -> None:
    vectors.save(tmp_path)
    script = """
import pathlib, sys
from embeddings import settings, training, vectors
assert vectors.WordVectors.load(pathlib.Path(sys.argv[1])).similarity("heart", "cardiac")
assert training.train(["too few words"] * 99, training.no_scores, settings.PAPER) is None
assert not {"tensorflow", "gensim"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, cwd=Path(__file__).parents[2])
