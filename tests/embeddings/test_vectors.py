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
    return WordVectors(list(ROWS), np.array(list(ROWS.values()), dtype=np.float32))


def test_a_phrase_is_the_mean_of_its_content_words(vectors: WordVectors) -> None:
    assert vectors.similarity("Failure of the HEART", "heart") == pytest.approx(0.5**0.5)
    assert vectors.similarity("heart", "anemia") == -1


@pytest.mark.parametrize("term", ["kidney", "kidney failure", "", "?!", "the"])
def test_a_term_with_an_unknown_word_has_no_vector(vectors: WordVectors, term: str) -> None:
    assert vectors.similarity(term, "heart") is None
    assert vectors.neighbours(term, 3) == []


def test_neighbours_come_best_first_without_the_term_or_function_words(vectors: WordVectors) -> None:
    assert vectors.neighbours("heart", 2) == [("cardiac", pytest.approx(4 / 17**0.5)), ("failure", 0)]
    assert [word for word, _ in vectors.neighbours("heart", 99)] == ["cardiac", "failure", "心", "anemia"]
    assert vectors.neighbours("heart", 0) == []
    assert vectors.neighbours(" ".join(ROWS), 3) == []


def test_saved_vectors_load_memory_mapped(vectors: WordVectors, tmp_path: Path) -> None:
    vectors.save(tmp_path / "new")
    loaded = WordVectors.load(tmp_path / "new")
    assert isinstance(loaded.matrix, np.memmap)
    assert len(loaded) == len(ROWS)
    assert loaded.neighbours("heart failure", 9) == vectors.neighbours("heart failure", 9)


@pytest.mark.parametrize("name", [WORDS_FILE, VECTORS_FILE])
def test_a_truncated_file_gets_a_clear_message(vectors: WordVectors, tmp_path: Path, name: str) -> None:
    vectors.save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-12])
    with pytest.raises(FileError, match="Train again"):
        WordVectors.load(tmp_path)


def test_loading_and_declining_to_train_import_no_heavy_library(vectors: WordVectors, tmp_path: Path) -> None:
    vectors.save(tmp_path)
    script = """
import pathlib, sys
from embeddings import settings, training, vectors
assert vectors.WordVectors.load(pathlib.Path(sys.argv[1])).neighbours("heart", 1)
assert training.train(["too few words"] * 99, training.no_scores, settings.PAPER) is None
assert not {"tensorflow", "gensim"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, cwd=Path(__file__).parents[2])
