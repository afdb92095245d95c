"""Wikitext: its prose, and the links in that prose. Templates are dropped, not expanded."""

import html
import re
from typing import NamedTuple

from ontology.wikipedia.titles import Site

_MAX_NESTING = 10  # of templates; bounds the work on a broken page
_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(ref|math|chem|nowiki|gallery|timeline|syntaxhighlight|source|pre)\b[^<>]*(?<!/)>.*?</\1\s*>",
    re.DOTALL | re.IGNORECASE,
)
_INNERMOST_TEMPLATE = re.compile(r"\{\{(?:[^{}]++|\{(?!\{)|\}(?!\}))*+\}\}")
_STYLING = re.compile(r"''+|</?[A-Za-z][^<>]*>|https?://[^\s|\]]+")
_LINK = re.compile(r"\[\[([^\[\]|\n]*+)(?:\|([^\[\]]*+))?\]\]([a-z]*)")  # "[[cell]]s" shows as "cells"
_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:(?:[\w -]+ )?disambiguation(?: cleanup)?|disambig|disamb|dab|geodis|hndis|numberdis|surname|given name"
    r"|set index(?: article)?|sia|chemistry index|molecular formula index)\s*[|}]|__DISAMBIG__",
    re.IGNORECASE,
)


class Link(NamedTuple):
    anchor: str
    target: str


def is_disambiguation(wikitext: str) -> bool:
    return bool(_DISAMBIGUATION.search(wikitext))


def read_markup(wikitext: str, site: Site) -> tuple[str, list[Link]]:
    """The text that a reader sees, and its links to articles."""
    links = []

    def shown(link: re.Match[str]) -> str:
        target, label, ending = link.groups()
        title = site.article_title(target)
        if not title and not label:  # a category, or the same article in another language
            return ""
        anchor = (label or target).rpartition("|")[2] + ending  # a picture's caption follows its options
        if title:
            links.append(Link(html.unescape(anchor), title))
        return anchor

    text = _STYLING.sub("", _without_templates(_HIDDEN.sub("", wikitext)))
    text = _LINK.sub(shown, _LINK.sub(shown, text))  # twice, as a caption may hold links
    return html.unescape(text), links


def _without_templates(text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, removed = _INNERMOST_TEMPLATE.subn("", text)
        if not removed:
            break
    return text
