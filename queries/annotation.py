"""Wikifying a text that a user brings."""

import re
from dataclasses import dataclass

import msgspec

from corpus.errors import RequestError
from corpus.formats import bioc, pubtator
from corpus.paper import MAX_TEXT_LENGTH
from ontology.kinds import Kind
from ontology.linking.wikifier import gather
from queries.snapshot import Snapshot

MEDIA_TYPES = {
    "json": "application/json",
    "pubtator": "text/plain",
    "bioc": "application/xml",
    "bioc-json": "application/json",
}

# The first line, or the first sentence of a text that is one paragraph or is wrapped.
_TITLES = (re.compile(r"\s{0,99}\S.{0,400}(?=\n(?![ \t]*[a-z])\s*\S)"), re.compile(r"(?s).*?[.?!](?=\s+[^\sa-z])"))


@dataclass(frozen=True)
class Link:
    """Offsets are in code points. A gene, its protein and its MeSH record are three links on the same words."""

    start: int
    end: int
    text: str
    concept: str
    label: str
    kind: Kind
    confidence: float
    organism: str | None  # whose gene it is, if not the human one


@dataclass(frozen=True)
class TextTopic:
    concept: str
    label: str
    relevance: float


@dataclass(frozen=True)
class Annotation:
    generation: str
    mentions: list[Link]
    topics: list[TextTopic]


def annotate(snapshot: Snapshot, text: str) -> Annotation:
    if len(text) > MAX_TEXT_LENGTH:
        raise RequestError(f"The text is over {MAX_TEXT_LENGTH:,} characters long. Annotate it in parts.")
    mentions = snapshot.wikifier.mentions(text)
    topics = snapshot.wikifier.topics(gather(mentions, _title_end(text), len(text)))
    same, concepts = snapshot.vocabulary.same, snapshot.concepts
    links = [
        Link(start, end, text[start:end], id_, concepts.label(id_), concepts[id_].kind, confidence, organism or None)
        for start, end, topic, confidence, organism in mentions
        for id_ in same(topic)
    ]
    ranked = [TextTopic(id_, concepts.label(id_), rd) for topic, rd in topics.items() for id_ in same(topic)]
    if wikipedia := snapshot.wikipedia:
        links += [
            Link(
                m.start, m.end, text[m.start : m.end], m.topic, wikipedia.label(m.topic), Kind.OTHER, m.confidence, None
            )
            for m in wikipedia.mentions(text)
        ]
        ranked += [TextTopic(topic, wikipedia.label(topic), rd) for topic, rd in wikipedia.topics(text).items()]
    links.sort(key=lambda link: link.start)
    return Annotation(snapshot.generation, links, sorted(ranked, key=lambda topic: -topic.relevance))


def annotate_as(snapshot: Snapshot, text: str, format_: str) -> bytes:
    if format_ not in MEDIA_TYPES:
        raise RequestError(f"format: choose one of {', '.join(MEDIA_TYPES)}.")
    annotation = annotate(snapshot, text)
    if format_ == "json":
        return msgspec.json.encode(annotation)
    title_end = _title_end(text)
    found = [pubtator.Annotation(m.start, m.end, m.text, m.kind.title(), (m.concept,)) for m in annotation.mentions]
    document = pubtator.Document("1", text[:title_end], text[title_end + 1 :], found)
    source = f"LitLattice, generation {snapshot.generation}"
    if format_ == "pubtator":
        return "".join(f"{line}\n" for line in pubtator.lines_of(document)).encode()
    return bioc.as_xml(document, source) if format_ == "bioc" else msgspec.json.encode(bioc.as_json(document, source))


def _title_end(text: str) -> int:
    return next((title.end() for pattern in _TITLES if (title := pattern.match(text))), len(text))
