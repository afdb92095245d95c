"""The corpus's own terms for what no ontology names."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from ontology.linking.mentions import Span
from ontology.linking.names import GENERIC_KEYS
from ontology.linking.spelling import KeyedText
from ontology.terms import Term

CONFIDENCE = 0.7

_MAX_WORDS = 3
_MIN_PAPERS = 3
# A term is repeated by the papers that use it, or stands in their titles; a mere word is used in passing.
# The share was chosen by reading the candidates of the 2021 PubMed file on either side of it.
_MIN_DWELLING = 0.4


class Keyphrases:
    def __init__(self, labels: Mapping[str, str]) -> None:
        """`labels` maps each keyphrase's key to the way it is mostly written."""
        self._keys = labels
        self._starts = {f"{key.split()[0]} " for key in labels}

    def find(self, text: KeyedText, named: Sequence[Span]) -> Iterator[Span]:
        """The longest keyphrases among the words that no mention covers."""
        taken, resume = _covered(named), 0
        for first in [place for place, key in enumerate(text.keys) if key in self._starts]:
            if first >= resume:
                for last, key in reversed(list(_phrases_from(text, first, taken))):
                    if key in self._keys:
                        yield Span(first, last, concept_of(key), CONFIDENCE)
                        resume = last + 1
                        break


def concept_of(key: str) -> str:
    return "KEY:" + "_".join(key.split())


def keyphrase_terms(labels: Mapping[str, str]) -> list[Term]:
    return [Term(concept_of(key), label) for key, label in labels.items()]


def fit_keyphrases(papers: Iterable[tuple[KeyedText, Sequence[Span]]]) -> dict[str, str]:
    """Keys and labels, from texts with their mentions. A text's first line is its title."""
    using, dwelling = Counter[str](), Counter[str]()
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text, named in papers:
        taken, title_end = _covered(named), text.text.find("\n")
        weight = Counter[str]()
        for first in range(1, len(text.parts), 2):
            for last, key in _phrases_from(text, first, taken):
                weight[key] += 2 if text.offsets[first] < title_end else 1
                if weight[key] > 1:
                    spellings[key][text.written(first, last).lower()] += 1
        using.update(weight.keys())
        dwelling.update(key for key, times in weight.items() if times > 1)
    return {
        key: spellings[key].most_common(1)[0][0]
        for key, times in sorted(dwelling.items())
        if times >= _MIN_PAPERS and times >= _MIN_DWELLING * using[key]
    }


def _phrases_from(text: KeyedText, first: int, taken: Container[int]) -> Iterator[tuple[int, str]]:
    """The last place and the key of each phrase that starts here, shortest first."""
    key = ""
    for last in range(first, min(first + 2 * _MAX_WORDS, len(text.parts)), 2):
        if last in taken or not _is_content_word(text.parts[last], text.keys[last]) or (key and text.keys[last - 1]):
            return
        key += text.keys[last]
        if len(key) > len("four"):
            yield last, key


@lru_cache(maxsize=1 << 18)
def _is_content_word(token: str, key: str) -> bool:
    is_word = token.isascii() and token.isalpha() and len(token) > 2 and token[1:].islower()
    return is_word and key not in GENERIC_KEYS and not token.endswith("ly")


def _covered(spans: Iterable[Span]) -> set[int]:
    return {place for span in spans for place in range(span.first, span.last + 1, 2)}
