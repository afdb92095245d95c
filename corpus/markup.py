"""Taking out the HTML that databases leave in titles and abstracts."""

import html.entities
import re
import unicodedata

from corpus.text import tidy

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?"""
# Only tags that format text are known, so that "a<b and c>d" or "<Go to ISI>" stay.
_INLINE = "a|b|i|u|em|sc|scp|sub|sup|inf|bold|font|span|small|italic|strong|underline|(?:mml|jats|ce|o):[a-z-]+"
_BREAK = re.compile(rf"</?(?:(?:jats:)?(?:p|sec|title)|br|div|li|ul|ol|h[1-6]){_ATTRIBUTES}>", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#x[0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,20});")
_TIMES_ESCAPED = 4  # each database that passes a text on may escape it again


def plain(text: str) -> str:
    """One tidy line."""
    return _tidy(_without_markup(text) if "&" in text or "<" in text else text)


def paragraphs(text: str) -> str:
    """One tidy line for each paragraph."""
    return "\n".join(filter(None, map(_tidy, _without_markup(text).splitlines())))


def _tidy(text: str) -> str:
    if text.isprintable() and "  " not in text:  # as most are
        return unicodedata.normalize("NFC", text.strip())
    return " ".join(tidy(text).split())  # a control character may have stood between two spaces


def _without_markup(text: str) -> str:
    for _ in range(_TIMES_ESCAPED):
        if "&" not in text or text == (text := _ENTITY.sub(_character, text)):
            break
    return _TAG.sub("", _BREAK.sub("\n", text)) if "<" in text else text


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` would also find "&not" in "&nothing;"."""
    return html.unescape(entity[0]) if entity[0][1] == "#" else html.entities.html5.get(entity[0][1:], entity[0])
