"""Showing where a paper holds the question's words."""

import re
import textwrap
from collections.abc import Set

from markupsafe import Markup

from corpus.text import TOKEN
from queries.bm25 import stems

SNIPPET_LENGTH = 280

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\n")


def marked(text: str, wanted: Set[str]) -> Markup:
    parts = TOKEN.split(text)
    return Markup().join(part if wanted.isdisjoint(stems(part)) else Markup("<mark>%s</mark>") % part for part in parts)


def snippet(text: str, wanted: Set[str]) -> Markup:
    """From the sentence that has most of the words."""
    sentences = _SENTENCE_END.split(text)
    best = max(range(len(sentences)), key=lambda number: len(wanted & set(stems(sentences[number]))))
    rest = " ".join(sentences[best:])[: 2 * SNIPPET_LENGTH]
    return marked(("… " if best else "") + textwrap.shorten(rest, SNIPPET_LENGTH, placeholder=" …"), wanted)
