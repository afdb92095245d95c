"""BM25 over all of a paper's text, with every stem's score in every paper worked out beforehand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np
import Stemmer
from marisa_trie import Trie
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corpus.paper import Paper
from corpus.sparse import from_rows
from corpus.stored import Rows, load_array, load_matrix, load_trie, save_array, save_matrix
from corpus.text import STOP_WORDS, fold, split, words

# Chosen on the tuning splits.
K1 = 1.2
B = 0.75
TITLE_WEIGHT = 3

BODY_WORDS = 250  # a full text weighs as much as one more abstract, however long it is

Scores = NDArray[np.float32]  # one for each paper

# What belongs to the word before it: the end of a code, and a letter that would be lost as a stop word.
_ENDING = re.compile(r"[-‐‑]([\dα-ω][^\W_]*)|[ -]([AI])\b")
_ENDING_IN_ANY_CASE = re.compile(_ENDING.pattern, re.IGNORECASE)
_LONGEST_WORD = 30


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """Empty for a stop word."""
    # A stemmer is not safe to share between threads.
    return "" if word in STOP_WORDS else str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, words(text))))


def _compounds(text: str, ending: re.Pattern[str]) -> Iterator[str]:
    """More tokens: "IL6" for "IL-6", and "vitamin a", which is already a stem."""
    for found in ending.finditer(text):
        *before, gap = split(text[max(0, found.start() - _LONGEST_WORD) : found.start()])
        if before and not gap and before[-1][-1].isalpha() and (name := stem(fold(before[-1]))):
            yield before[-1] + found[1] if found[1] else f"{name} {found[2].lower()}"


def _stem_of(token: str) -> str:
    return token if " " in token else stem(fold(token))


class TextIndex:
    def __init__(self, folder: Path) -> None:
        self.stems = load_trie(folder / "stems.marisa")
        self.spellings = Rows(folder / "spellings", str)  # of each stem, the word that most papers use
        self.idf = load_array(folder / "idf")
        # Of the papers that use a stem, the share that repeat it or have it in the title. "Zinc" has more than "role".
        self.topicality = load_array(folder / "topicality")
        self.by_stem = load_matrix(folder / "by-stem")
        self.by_paper = load_matrix(folder / "by-paper")  # the same, each paper scaled to length 1

    @staticmethod
    def write(folder: Path, papers: Iterable[Paper]) -> None:
        column: dict[str, int] = defaultdict(count().__next__)
        by_token = from_rows({column[token]: uses for token, uses in _uses(paper).items()} for paper in papers)
        # Each distinct token is folded and stemmed once.
        spelt = [token if " " in token else fold(token) for token in column]
        stemmed = list(map(_stem_of, column))
        trie = Trie(filter(None, stemmed))
        scores = (by_token @ from_rows(([trie[s]] if s else [] for s in stemmed), len(trie))).T.tocsr()
        uses = np.bincount(by_token.indices, minlength=len(spelt))
        spellings = {stemmed[token]: spelt[token] for token in np.argsort(uses, kind="stable").tolist()}

        lengths, holding = scores.sum(axis=0), np.diff(scores.indptr)
        idf = np.log(1 + (len(lengths) - holding + 0.5) / (holding + 0.5)).astype(np.float32)
        topicality = ((scores > 1).sum(axis=1) + 1) / (holding + 3)  # a rare stem starts from a third
        if scores.nnz:
            damping = K1 * (1 - B + B * lengths / lengths.mean())
            scores.data *= np.repeat(idf, holding) / (scores.data + damping[scores.indices])
        folder.mkdir()
        trie.save(str(folder / "stems.marisa"))
        Rows.write(folder / "spellings", (spellings[trie.restore_key(row)] for row in range(len(trie))))
        save_array(folder / "idf", idf)
        save_array(folder / "topicality", topicality.astype(np.float32))
        save_matrix(folder / "by-stem", scores)
        save_matrix(folder / "by-paper", _unit_rows(scores.T.tocsr()))

    def rows_of(self, question: str) -> list[int]:
        """Of its distinct stems, where any paper has them."""
        wanted = dict.fromkeys([*stems(question), *map(_stem_of, _compounds(question, _ENDING_IN_ANY_CASE))])
        return [self.stems[each] for each in wanted if each in self.stems]

    def scores(self, rows: list[int], weights: NDArray[np.float32] | None = None) -> Scores:
        weights = np.ones(len(rows), np.float32) if weights is None else weights
        return np.asarray(weights @ self.by_stem[rows], np.float32)


def _uses(paper: Paper) -> Mapping[str, float]:
    uses = _tokens("\n".join((*[paper.title] * TITLE_WEIGHT, paper.abstract, *paper.keywords)))
    if not paper.body:
        return uses
    body = _tokens("\n".join(section.text for section in paper.body))
    share = BODY_WORDS / max(body.total(), BODY_WORDS)
    return {token: uses[token] + share * body[token] for token in uses | body}


def _tokens(text: str) -> Counter[str]:
    return Counter([*split(text)[1::2], *_compounds(text, _ENDING)])


def _unit_rows(matrix: csr_array) -> csr_array:
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix
