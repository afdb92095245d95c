"""Wikifying: a text's mentions, and its (topic, rd) pairs (De Maio et al., Section 4.1).

A topic is a keyphrase, or the lead of a group of equal concepts.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus.paper import Paper
from ontology.linking.keyphrases import Keyphrases
from ontology.linking.mentions import MentionFinder
from ontology.linking.relevance import Evidence, Frequency, relevance_degree, signals
from ontology.linking.spelling import KeyedText
from ontology.terms import Term
from ontology.vocabulary import Vocabulary

# NLM's indexers read the whole paper. A starred heading is what it is about; any other is at least mentioned.
MAJOR_HEADING_RELEVANCE = 0.8
MINOR_HEADING_RELEVANCE = 0.5

_UNSEEN = Frequency()


@dataclass(frozen=True)
class Statistics:
    """What the wikifier has learned from the corpus. It works without any."""

    keyphrases: dict[str, str] = field(default_factory=dict)
    short_forms: dict[str, str] = field(default_factory=dict)
    frequencies: dict[str, Frequency] = field(default_factory=dict)


class Mention(NamedTuple):
    start: int
    end: int
    topic: str
    confidence: float


class Wikifier:
    def __init__(self, vocabulary: Vocabulary, statistics: Statistics) -> None:
        self.vocabulary = vocabulary
        self._finder = MentionFinder(vocabulary, statistics.short_forms)
        self._keyphrases = Keyphrases(statistics.keyphrases)
        self._frequencies = statistics.frequencies

    def mentions(self, text: str, is_question: bool = False) -> list[Mention]:
        keyed = KeyedText(text)
        spans, _ = self._finder.find(keyed, is_question)
        spans += list(self._keyphrases.find(keyed, spans))
        offsets = keyed.offsets
        return [Mention(offsets[s.first], offsets[s.last + 1], s.concept, s.confidence) for s in sorted(spans)]

    def topics(self, evidence: Mapping[str, Evidence]) -> dict[str, float]:
        return {
            topic: relevance_degree(signals(found, self._frequencies.get(topic, _UNSEEN), len(evidence)))
            for topic, found in evidence.items()
        }

    def paper_evidence(self, paper: Paper) -> dict[str, Evidence]:
        body = f"{paper.title}\n{paper.abstract}\n"
        text = body + "; ".join(paper.keywords)
        return gather(self.mentions(text), len(paper.title), len(body))

    def paper_topics(self, paper: Paper, evidence: Mapping[str, Evidence]) -> dict[str, float]:
        """From its text and from NLM's headings."""
        topics = self.topics(evidence)
        for heading in paper.headings:
            if concept := self.vocabulary.current(f"MESH:{heading.descriptor}"):
                at_least = MAJOR_HEADING_RELEVANCE if heading.major else MINOR_HEADING_RELEVANCE
                topics[concept.same[0]] = max(topics.get(concept.same[0], 0), at_least)
        return topics

    def term_topics(self, term: Term) -> dict[str, float]:
        """Itself, and what its name and definition mention."""
        text = f"{term.label}\n{term.definition}"
        topics = self.topics(gather(self.mentions(text), len(term.label), len(text)))
        return {**topics, self.vocabulary.same(term.id)[0]: 1.0}

    def question_topics(self, question: str) -> dict[str, float]:
        """A question is about whatever it names, so only doubt about the name lowers rd."""
        evidence = gather(self.mentions(question, is_question=True), len(question), len(question))
        return {topic: found.confidence for topic, found in evidence.items()}


def gather(mentions: Iterable[Mention], title_end: int, body_end: int) -> dict[str, Evidence]:
    """The evidence for each topic. Whatever follows the body is the authors' keywords."""
    evidence: dict[str, Evidence] = {}
    for start, _, topic, confidence in mentions:
        in_title = not title_end <= start < body_end
        if (found := evidence.get(topic)) is None:
            evidence[topic] = Evidence(1, in_title, 0 if in_title else start / body_end, confidence)
        else:
            found.times += 1
            found.in_title |= in_title
            found.confidence = max(found.confidence, confidence)
    return evidence
