"""Names that share their words across "and" or "or"."""

import re
from collections.abc import Iterator
from itertools import product

from ontology.lexicon.names import GENERIC_KEYS, Form
from ontology.lexicon.spelling import KeyedText
from ontology.lexicon.trie import Lexicon
from ontology.linking.senses import CONFIDENCE
from ontology.linking.spans import Span, covered

_CONJUNCTIONS = frozenset(["and", "or"])
_INDEX = re.compile(r"[A-Z]|\d{1,2}|[IV]{1,3}")
_SHARED = (6, 4, 2, 0)  # places, so up to three tokens


def with_coordinations(lexicon: Lexicon, text: KeyedText, spans: list[Span]) -> list[Span]:
    starting_at = {span.first: span for span in spans}
    in_long_name = covered(span for span in spans if span.last > span.first)
    added: dict[int, Span] = {}
    for place in text.tokens_in(_CONJUNCTIONS):
        if not 1 < place < len(text.parts) - 2 or place in in_long_name:
            continue
        if indexed := _indexed(lexicon, text, place):
            for inside in covered(indexed):
                starting_at.pop(inside, None)
            added |= {span.first: span for span in indexed}
        elif lender := starting_at.get(place + 2):
            added |= {s.first: s for s in _borrowing(lexicon, text, lender) if s.first not in in_long_name}
    return sorted((starting_at | added).values()) if added else spans


def _borrowing(lexicon: Lexicon, text: KeyedText, lender: Span) -> Iterator[Span]:
    """In "breast and ovarian cancer", "breast" begins a name that borrows the end of the next."""
    endings = ["".join(text.keys[start : lender.last + 1]) for start in range(lender.first + 2, lender.last + 1, 2)]
    for place in range(lender.first - 4, 0, -2):
        if text.keys[place] in GENERIC_KEYS:
            return
        senses = (sense for ending in endings for sense in lexicon.senses(text.keys[place] + ending))
        if not (sense := next((s for s in senses if s.form <= Form.PLURAL and s.concept != lender.concept), None)):
            return
        yield Span(place, lender.last, sense.concept, min(CONFIDENCE[sense.rank], lender.confidence))
        if text.parts[place - 1] != ", ":
            return


def _indexed(lexicon: Lexicon, text: KeyedText, conjunction: int) -> list[Span]:
    """Two names that differ in a letter or number: "hepatitis B and C", "type 1 and type 2 diabetes"."""
    left, right, keys = conjunction - 2, conjunction + 2, text.keys
    if left < 3 or not _INDEX.fullmatch(text.parts[left]):
        return []
    if keys[right] == keys[left - 2] and right + 2 < len(keys):
        right += 2
    if not _INDEX.fullmatch(text.parts[right]) or text.parts[left].isdigit() != text.parts[right].isdigit():
        return []
    for after, before in product(_SHARED, _SHARED[:-1]):
        if left - before < 1 or right + after >= len(keys):
            continue
        start, end = "".join(keys[left - before : left]), "".join(keys[right + 1 : right + after + 1])
        first, second = (
            next((sense for sense in lexicon.senses(start + keys[index] + end) if sense.form <= Form.CODE), None)
            for index in (left, right)
        )
        # A code is written with a hyphen: "IL-6 and -8" is one, and "at 2 and 3" is not.
        if first and second and (first.form is not Form.CODE or " " not in text.parts[left - 1]):
            return [
                Span(left - before, right + after if after else left, first.concept, CONFIDENCE[first.rank]),
                Span(conjunction + 2, right + after, second.concept, CONFIDENCE[second.rank]),
            ]
    return []
