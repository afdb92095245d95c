"""Wikifying a text that a user brings."""

import re
from dataclasses import dataclass

from corpus.errors import RequestError
from corpus.reading import MAX_TEXT_LENGTH
from ontology.linking.wikifier import gather
from queries.search import Topic
from queries.snapshot import Snapshot

_TITLE = re.compile(r"\s*.*?(?:[.?!]\s|\n|$)")  # the first sentence or line


@dataclass(frozen=True)
class Link:
    """Offsets are in code points. A gene, its protein and its MeSH record are three links on the same words."""

    start: int
    end: int
    text: str
    concept: str
    label: str
    confidence: float


@dataclass(frozen=True)
class Annotation:
    generation: str
    mentions: list[Link]
    topics: list[Topic]


def annotate(snapshot: Snapshot, text: str) -> Annotation:
    if len(text) > MAX_TEXT_LENGTH:
        raise RequestError(f"The text is over {MAX_TEXT_LENGTH:,} characters long. Annotate it in parts.")
    mentions = snapshot.wikifier.mentions(text)
    title_end = title.end() if (title := _TITLE.match(text)) else 0
    topics = snapshot.wikifier.topics(gather(mentions, title_end, len(text)))
    same, label = snapshot.vocabulary.same, snapshot.concepts.label
    return Annotation(
        snapshot.generation,
        [
            Link(start, end, text[start:end], concept, label(concept), confidence)
            for start, end, topic, confidence in mentions
            for concept in same(topic)
        ],
        [
            Topic(concept, label(concept), relevance)
            for topic, relevance in sorted(topics.items(), key=lambda pair: -pair[1])
            for concept in same(topic)
        ],
    )
