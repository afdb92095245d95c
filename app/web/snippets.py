"""Marking up text: where it holds what was searched for, and where it mentions concepts. All else is escaped."""

import re
from collections.abc import Iterable
from fnmatch import translate
from itertools import pairwise
from typing import NamedTuple

from flask import url_for
from markupsafe import Markup

from corpus.text import TOKEN, fold
from queries.annotation import Link
from queries.bm25 import stem, stems
from queries.hits import Hits
from queries.snapshot import Snapshot

SNIPPET_LENGTH = 225
_LEAD_IN = 60  # characters kept before a match that lies deep in its sentence
_READ = 5000  # characters of an abstract

_SENTENCE_START = re.compile(r"^|(?<=[.?!] )(?=[A-Z])", re.MULTILINE)
_LINK = Markup('<a class="mention {}" href="{}" title="{}">{}</a>')


class Match(NamedTuple):
    start: int
    end: int
    sought: str  # the word or concept


class Highlighter:
    """Marks a question's words, and its concepts under any name. A strategy's words are marked just as written."""

    def __init__(self, snapshot: Snapshot, hits: Hits, filters: Iterable[str]) -> None:
        self._snapshot = snapshot
        self._stems = set() if hits.exact else set(stems(hits.reading.text))
        self._patterns = re.compile("|".join(map(translate, hits.exact.words if hits.exact else ())) or "(?!)")
        named = [*filters, *(topic.concept for topic in hits.reading.topics)]
        self._concepts = {same for concept in named for same in snapshot.vocabulary.same(concept)}

    def title_and_snippet(self, title: str, abstract: str) -> tuple[Markup, Markup]:
        """The snippet starts at the sentence that holds most of what was sought."""
        text = f"{title}\n{abstract[:_READ]}"
        matches, body = self._matches(text), len(title) + 1
        starts = [found.start() for found in _SENTENCE_START.finditer(text, body)]
        sentences = [(a, [m for m in matches if a <= m.start < b]) for a, b in pairwise([*starts, len(text)])]
        start, inside = max(sentences, key=lambda sentence: len({match.sought for match in sentence[1]}))
        if inside and inside[0].end > start + SNIPPET_LENGTH - _LEAD_IN:
            start = max(start, text.rfind(" ", 0, max(inside[0].start - _LEAD_IN, 0)) + 1)
        end = start + SNIPPET_LENGTH
        if end < len(text) and (space := text.rfind(" ", start, end)) > 0:
            end = space
        snippet = "… " * (start > body) + _marked(text, matches, start, end) + "\u00a0…" * (end < len(text))
        return _marked(text, matches, 0, len(title)), snippet

    def _matches(self, text: str) -> list[Match]:
        matches = []
        for token in TOKEN.finditer(text):
            if stem(word := fold(token[0])) in self._stems or self._patterns.match(word):
                matches.append(Match(*token.span(), stem(word)))
        for mention in self._snapshot.wikifier.mentions(text) if self._concepts else ():
            sought = self._concepts.intersection(self._snapshot.vocabulary.within(mention.topic))
            matches += [Match(mention.start, mention.end, concept) for concept in sought]
        return sorted(matches, key=lambda match: (match.start, -match.end))


def linked(text: str, mentions: Iterable[Link], start: int = 0) -> Markup:
    """The text, which begins at `start` in what was annotated, with each mention as a link to its concept."""
    parts, done = [], 0
    for mention in mentions:
        first, end = mention.start - start, mention.end - start
        if done <= first and end <= len(text):  # of a gene's several concepts, the first
            address = url_for("pages.concept", id_=mention.concept)
            parts += [text[done:first], _LINK.format(mention.kind, address, mention.label, text[first:end])]
            done = end
    return Markup().join([*parts, text[done:]])


def with_code(message: str) -> Markup:
    """Messages put commands in backticks."""
    parts = str(message).split("`")
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in enumerate(parts))


def _marked(text: str, matches: list[Match], start: int, end: int) -> Markup:
    parts = []
    for match in matches:
        if start <= match.start and match.end <= end:
            parts += [text[start : match.start], Markup("<mark>{}</mark>").format(text[match.start : match.end])]
            start = match.end
    return Markup().join([*parts, text[start:end]]).replace(Markup("</mark> <mark>"), " ")
