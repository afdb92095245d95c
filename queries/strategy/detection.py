"""Whether a text is a strategy or a question. A faulty strategy is still one, so that it gets its message."""

import re

from corpus.subheadings import subheading_named
from corpus.text import words
from queries.strategy.foreign import foreign_syntax
from queries.strategy.lexer import BRACKETED
from queries.strategy.tags import instead_of, tag_like, tag_named

_ASKS = re.compile(
    r"\s*(?!WHO\b)(?i:what|which|why|how|when|where|who|whom|whose|is|are|was|were|do|does|did|can|could|should|"
    r"will|would|has|have)(n?['’][st])? +(?!(AND|OR|NOT)\b)\w"
)
_OPERATOR = re.compile(r"(?<![^\s()\]\"”])(AND|OR|NOT)(?![^\s()\"“])")
# The odds ratio, the operating room and the logic gate.
_OPERATOR_AS_NOUN = re.compile(
    r"\b(?i:the|an|adjusted|pooled|crude) (AND|OR|NOT)\b|\(OR\)|\bOR(?= (for|of|in|was|is) | ?[=<>]| \d+\.\d)"
)
_WILDCARD = re.compile(r"(?<![*\w])[^\W\d]{2,}\*(?![\d*A-Z])")  # not HLA-B*27, nor *emphasis*
_ONLY_LINE_NUMBERS = re.compile(r"[\s(]*(#\d+|#?\d{1,3}([\s)]+(?i:and|or|not)[\s(]+#?\d{1,3})+)[\s)]*")
_OPEN_TAG = re.compile(r"(?<=[\w*\"”])\[([A-Za-z/]+)(?![^\[\]]*\])|\b(tiab|majr|mesh)\](?<!\[\w{4}\])")
_HEADING_AND_SUBHEADING = re.compile(r"\s*\*?((?:[A-Z][a-z][\w,-]* ?){1,6})/\*?([a-z &]+)\s*")
_MOSTLY_DISEASES = ("AD", "ALL")


def is_strategy(text: str) -> bool:
    """It holds a field tag; or it holds an operator, a wildcard or foreign syntax, and is not plainly prose."""
    asks = bool(_ASKS.match(text))
    if any(_is_tag(found, asks) for found in BRACKETED.finditer(text)):
        return True
    if any(tag_like(found[1] or found[2]) for found in _OPEN_TAG.finditer(text)):
        return True
    if asks:
        return False
    qualified = _HEADING_AND_SUBHEADING.fullmatch(text)
    return bool(
        _OPERATOR.search(_OPERATOR_AS_NOUN.sub("", text))
        or _WILDCARD.search(text)
        or _ONLY_LINE_NUMBERS.fullmatch(text)
        or (qualified and subheading_named(qualified[2]))
        or any(foreign.is_telling for foreign in foreign_syntax(text))
    )


def _is_tag(found: re.Match[str], asks: bool) -> bool:
    name, colon, _ = found[1].partition(":")
    before, after = found.string[max(found.start() - 100, 0) : found.start()], found.string[found.end() :][:1]
    is_known = bool(tag_named(name) or instead_of(name))
    if not before.strip() or after.isalnum():  # a translated title, or benzo[a]pyrene
        return bool(tag_named(name)) and name.islower()
    if not before[-1].isspace() or before.rstrip()[-1] in '"”*':
        is_meant_as_one = re.fullmatch("[a-z]{2,}", name) or (len(name) > 3 and tag_like(name))
        return bool(tag_named(name) or is_meant_as_one or (is_known and len(name) > 3) or before[-1] in '"”')
    if len(name) > 3 or colon:
        return is_known or bool(re.fullmatch("(?i)(tiab|mesh|majr).?", name))
    if name.islower():
        return is_known and not asks
    return bool(tag_named(name)) and not asks and not _is_abbreviation(name, words(before))


def _is_abbreviation(name: str, before: list[str]) -> bool:
    """As in "physical activity [PA]" and "gold [Au]"."""
    initials = "".join(word[:1] for word in before[-len(name) :])
    return name in _MOSTLY_DISEASES or name.istitle() or initials == name.lower()
