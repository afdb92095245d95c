"""Where each word of one field stands, so that phrases and distances are found without reading any text.

The field's texts (one title, one keyword, one affiliation) are laid end to end, and a word's place is its number there.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import translate
from itertools import count
from pathlib import Path

import numpy as np

from corpus.stored import load_array, save_array
from corpus.text import fold, split
from queries.strategy.postings import Numbers, Postings


class Positions:
    def __init__(self, folder: Path) -> None:
        self._places = Postings(folder)
        self._ends = load_array(folder / "ends")  # of each text
        self._papers = load_array(folder / "papers")  # likewise

    @staticmethod
    def write(folder: Path, texts_by_paper: Iterable[Iterable[str]]) -> None:
        spellings: dict[str, int] = defaultdict(count().__next__)
        stream, ends, papers = array("i"), array("q"), array("i")
        for paper, texts in enumerate(texts_by_paper):
            for text in filter(None, texts):
                stream.extend(map(spellings.__getitem__, split(text)[1::2]))
                ends.append(len(stream))
                papers.append(paper)
        Postings.write_numbered(folder, list(map(fold, spellings)), np.asarray(stream), np.arange(len(stream) + 1))
        save_array(folder / "ends", np.asarray(ends))
        save_array(folder / "papers", np.asarray(papers))

    def papers_with_phrase(self, words: Sequence[str]) -> Numbers:
        lasts = self._places_of(words[0])
        for word in words[1:]:
            if not len(lasts):
                break
            lasts = _common(lasts + 1, self._places_of(word))
        return self._papers_spanning(lasts - len(words) + 1, lasts)

    def papers_with_near(self, words: Sequence[str], within: int) -> Numbers:
        """From each place of any of the words, the shortest stretch that holds them all must be short enough."""
        needed = [(self._places_of(word), times) for word, times in Counter(words).items()]
        needed.sort(key=lambda each: len(each[0]))  # the rarest word rules out the most
        starts = lasts = np.concatenate([places for places, _ in needed])
        for places, times in needed:
            nth = np.searchsorted(places, starts) + times - 1
            exists = nth < len(places)
            starts, lasts = starts[exists], np.maximum(lasts[exists], places[nth[exists]])
            is_short = lasts - starts < len(words) + within
            starts, lasts = starts[is_short], lasts[is_short]
        return self._papers_spanning(starts, lasts)

    def _places_of(self, word: str) -> Numbers:
        stem, star, _ = word.partition("*")
        if not star:
            return self._places.holding([word])
        return np.sort(self._places.holding(filter(re.compile(translate(word)).match, self._places.starting(stem))))

    def _papers_spanning(self, starts: Numbers, lasts: Numbers) -> Numbers:
        """The papers of those stretches that lie within one text."""
        texts = np.searchsorted(self._ends, starts, side="right")
        return self._papers[texts[lasts < self._ends[texts]]]


def _common(one: Numbers, other: Numbers) -> Numbers:
    """Of two sorted arrays."""
    few, many = sorted((one, other), key=len)
    return few[many.take(np.searchsorted(many, few), mode="clip") == few] if len(few) else few
