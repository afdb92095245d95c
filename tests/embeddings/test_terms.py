import numpy as np
import pytest

from embeddings.terms import TermVectors
from embeddings.unseen import respelt, subwords
from embeddings.vectors import WordVectors, cosine

WORDS = "neoplasms growth tissue insulin hypertension pulmonary metals heavy singular sluggish cardio toxicity failure"
RANKS = {word: rank for rank, word in enumerate(WORDS.split())}


@pytest.fixture(scope="module")
def terms(untrained) -> TermVectors:
    """No word is like any other, so all likeness comes from the ontologies and from spelling."""
    vectors = WordVectors(list(RANKS), np.eye(len(RANKS), dtype=np.float32), np.full(len(RANKS), 100))
    return TermVectors(vectors, untrained.wikifier)


@pytest.mark.parametrize(
    ("unseen", "like"),
    [
        ("cancer", "neoplasms"),  # a synonym
        ("tumours", "growth"),  # by the definition
        ("cadmium", "heavy metals"),  # only its parent's name is known
        ("pulmonary hypertensoin", "pulmonary hypertension"),
        ("cardiotoxicity", "toxicity"),
        ("insulin sluggishness", "sluggish insulin"),
    ],
)
def test_an_unseen_term_is_like_what_stands_in_for_it(terms: TermVectors, unseen: str, like: str) -> None:
    vector = terms.of_text(unseen)
    assert cosine(vector, terms.of_text(like)) > 0.3 > cosine(vector, terms.of_text("failure"))


@pytest.mark.parametrize("term", ["qwertyuiop", "insulin qwertyuiop", "Singulair", "insulin2", "?!", "x" * 1000])
def test_nonsense_has_no_vector(terms: TermVectors, term: str) -> None:
    assert terms.of_text(term) is None


@pytest.mark.parametrize("slip", ["pulmonry", "pulmonnary", "pulmonray", "pulmenary"])
def test_one_slip_is_mended(slip: str) -> None:
    assert respelt(slip, RANKS) == "pulmonary"


@pytest.mark.parametrize("word", ["metols", "atoxicity", "pulmenery"])
def test_a_short_word_a_first_letter_and_two_slips_are_not(word: str) -> None:
    assert respelt(word, RANKS) == word


def test_subwords_must_cover_most_of_the_word() -> None:
    assert subwords("cardiopulmonary", RANKS) == ["cardio", "pulmonary"]
    assert subwords("cardioblorptastic", RANKS) == []
