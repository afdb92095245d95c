"""Learning the wikifier's statistics from a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from corpus.paper import Paper
from corpus.progress import SILENT, Progress
from ontology.linking.keyphrases import fit_keyphrases
from ontology.linking.mentions import MentionFinder, Span
from ontology.linking.relevance import Evidence, Frequency
from ontology.linking.spelling import KeyedText
from ontology.linking.wikifier import Statistics
from ontology.vocabulary import Vocabulary

_SAMPLE = 25_000  # papers; bounds the memory that counting phrases takes
_MIN_DEFINITIONS = 3
_MIN_AGREEMENT = 0.8


def fit_wording(vocabulary: Vocabulary, papers: Sequence[Paper], progress: Progress = SILENT) -> Statistics:
    """The keyphrases and the usual meanings of short forms. Frequencies are counted once those are in use."""
    finder = MentionFinder(vocabulary, {})
    meanings: dict[str, Counter[str]] = defaultdict(Counter)

    def linked_sample() -> Iterator[tuple[KeyedText, list[Span]]]:
        for paper in progress.track(papers[:: len(papers) // _SAMPLE + 1], "Learning keyphrases"):
            text = KeyedText(paper.text)
            spans, defined = finder.find(text)
            for short, concept in defined.items():
                meanings[short][concept] += 1
            yield text, spans

    keyphrases = fit_keyphrases(linked_sample())
    return Statistics(keyphrases, dict(_usual_meanings(meanings)))


def count_frequencies(papers: Iterable[Mapping[str, Evidence]]) -> dict[str, Frequency]:
    mentioned, in_title = Counter[str](), Counter[str]()
    for evidence in papers:
        mentioned.update(evidence.keys())
        in_title.update(topic for topic, found in evidence.items() if found.in_title)
    return {topic: Frequency(times, in_title[topic]) for topic, times in mentioned.items()}


def _usual_meanings(meanings: Mapping[str, Counter[str]]) -> Iterator[tuple[str, str]]:
    for short, concepts in meanings.items():
        [(concept, times)] = concepts.most_common(1)
        # Two letters stand for too many things to be guessed.
        if len(short) > 2 and times >= max(_MIN_DEFINITIONS, _MIN_AGREEMENT * concepts.total()):
            yield short, concept
