"""A text's mentions of Wikipedia's articles, its (topic, rd) pairs, and how related two articles are."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from corpus.text import STOP_WORDS, words
from ontology.lexicon.names import GENERIC_KEYS
from ontology.lexicon.spelling import KeyedText
from ontology.linking.abbreviations import definitions
from ontology.linking.relevance import Evidence, Frequency, relevance_degree
from ontology.linking.wikifier import Mention, gather
from ontology.relatedness import InLinks, in_link_relatedness
from ontology.wikipedia.anchors import Spot, spots
from ontology.wikipedia.senses import Anchor, best_sense, commonness, context_of, link_probability
from ontology.wikipedia.tables import FILE_NAME, Tables
from ontology.wikipedia.titles import iri_of, title_of

MIN_LINK_PROBABILITY = 0.05  # a phrase that is linked less often is taken for ordinary words; a judgement
# Confidence grows with this root of link probability, which is 0.69 at the minimum: a name with one sense
# stays above the paper's threshold of 0.6.
_LINK_PROBABILITY_ROOT = 8
# The model of rd tells a subject from a passing mention by the corpus's titles, which Wikipedia's topics are not
# counted in. So one mention outside the title is held below the paper's threshold.
PASSING_RELEVANCE = 0.5
_MIN_SHARED_ARTICLES = 1  # the measure as published: a link is made on purpose, unlike a mention in a paper
_CACHED_ANCHORS = 1 << 16  # about 30 MB


class Wikipedia:
    """A folder made by `build_wikipedia`. A topic is an article's IRI. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tables = Tables(folder / FILE_NAME)
        self.source, self._base, self.articles, self._total = self._tables.about
        self._anchor = lru_cache(_CACHED_ANCHORS)(self._read_anchor)

    def __reduce__(self) -> tuple[object, ...]:
        """For a worker process, which opens the folder itself."""
        return Wikipedia, (self._folder,)

    def mentions(self, text: str, is_question: bool = False) -> list[Mention]:
        """In order, without overlaps. A question is read as any text is: case matters only to abbreviations."""
        keyed = KeyedText(text)
        found = list(self._longest_spots(keyed))
        senses = self.disambiguate([spot.key for spot in found])
        mentions = [Mention(keyed.offsets[first], keyed.offsets[last + 1], *senses[key]) for first, last, key in found]
        return _with_own_abbreviations(keyed, mentions)

    def topics(self, text: str, is_question: bool = False) -> dict[str, float]:
        """Each topic's rd. The first line is the title. A question is about whatever it names."""
        evidence = gather(self.mentions(text, is_question), len(text.partition("\n")[0]), len(text))
        if is_question:
            return {topic: found.confidence for topic, found in evidence.items()}
        return {topic: _relevance(found, len(evidence)) for topic, found in evidence.items()}

    def disambiguate(self, keys: Sequence[str]) -> dict[str, tuple[str, float]]:
        """The topic and the confidence for the keys of one text's anchors, which are each other's context."""
        anchors = {key: self._anchor(key) for key in keys}
        in_links = cache(self._tables.in_links)

        def relatedness(a: int, b: int) -> float:
            return 1.0 if a == b else in_link_relatedness(in_links(a), in_links(b), self._total, _MIN_SHARED_ARTICLES)

        context = context_of(anchors.values(), relatedness)
        senses = {}
        for key, anchor in anchors.items():
            article, share = best_sense(anchor, context, relatedness)
            confidence = share * anchor.link_probability ** (1 / _LINK_PROBABILITY_ROOT)
            senses[key] = iri_of(self._tables.title(article), self._base), round(confidence, 3)
        return senses

    def label(self, topic: str) -> str:
        return title_of(topic, self._base)

    def relatedness(self, a: str, b: str) -> float:
        """0 for a topic that is no article."""
        return self._in_links([a, b]).relatedness(a, b)

    def related(self, topics: Collection[str], threshold: float) -> dict[str, list[str]]:
        """For each topic, the others among them whose relatedness to it reaches the threshold."""
        return self._in_links(topics).related(threshold)

    def _in_links(self, topics: Collection[str]) -> InLinks:
        articles = {topic: self._tables.article(self.label(topic)) for topic in sorted(topics)}
        rows = {topic: self._tables.in_links(article) for topic, article in articles.items() if article is not None}
        sources = np.concatenate([np.empty(0, np.int32), *rows.values()])
        ends = np.cumsum([0, *map(len, rows.values())], dtype=np.int32)
        matrix = csr_array((np.ones(len(sources), np.float32), sources, ends), (len(rows), self._total))
        return InLinks(list(rows), matrix, _MIN_SHARED_ARTICLES)

    def _read_anchor(self, key: str) -> Anchor:
        return Anchor(link_probability(*self._tables.counts(key)), commonness(self._tables.senses(key)))

    def _longest_spots(self, text: KeyedText) -> Iterator[Spot]:
        resume = 0
        for spot in sorted(spots(text, self._tables.next_key), key=lambda spot: (spot.first, -spot.last)):
            is_name = spot.first >= resume and _may_be_name(text.written(spot.first, spot.last), spot.key)
            if is_name and self._anchor(spot.key).link_probability >= MIN_LINK_PROBABILITY:
                yield spot
                resume = spot.last + 1


def _relevance(found: Evidence, topics: int) -> float:
    degree = relevance_degree(found, Frequency(), topics)
    return degree if found.in_title or found.times > 1 else min(degree, PASSING_RELEVANCE)


def _may_be_name(written: str, key: str) -> bool:
    """A small dump gives link probability too little to rule out every ordinary word."""
    is_ordinary = len(written) == 1 or key in GENERIC_KEYS or STOP_WORDS.issuperset(words(written))
    return key.isupper() or not is_ordinary


def _with_own_abbreviations(text: KeyedText, mentions: list[Mention]) -> list[Mention]:
    """An abbreviation that the text defines means what its long form means, or else nothing."""
    by_place = {(mention.start, mention.end): mention for mention in mentions}
    long_forms = {found.short: by_place.get((found.start, found.end)) for found in definitions(text.text)}
    if not long_forms:
        return mentions
    kept = [mention for mention in mentions if text.text[mention.start : mention.end] not in long_forms]
    covered = {offset for mention in kept for offset in range(mention.start, mention.end)}
    for place, part in enumerate(text.parts):
        if (long_form := long_forms.get(part)) and text.offsets[place] not in covered:
            kept.append(long_form._replace(start=text.offsets[place], end=text.offsets[place + 1]))
    return sorted(kept)
