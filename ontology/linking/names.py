"""The names by which text may call a term, and how far each can be trusted."""

import re
from collections.abc import Collection, Iterator
from enum import IntEnum
from typing import NamedTuple

from corpus.text import STOP_WORDS, TOKEN, word_list
from ontology.linking.spelling import key_of
from ontology.terms import Term

MAX_KEY_LENGTH = 160  # longer names are systematic chemical ones, which no abstract spells out

GENERIC_KEYS = frozenset(map(key_of, STOP_WORDS | word_list("ontology.linking", "generic_words.txt")))

_FREQUENT_WORDS = 20_000  # of English; beyond these, most are names and technical terms
_STOP_WORDS_IN_CAPITALS = frozenset(map(str.upper, STOP_WORDS)) - {"I", "S"}
_HUMAN = re.compile(r" \(human\)$|(?: protein)?, human$")
_WORD = re.compile(r"[A-Za-z][a-z]{3}|^[A-Za-z][a-z]{2}\b(?!-?\d)|\b[a-z]{3} ")


class Rank(IntEnum):
    LABEL = 0
    SYNONYM = 1
    ALIAS = 2


class Form(IntEnum):
    """How strictly the text has to follow a name's own spelling."""

    WORDS = 0  # any case
    WORDS_WITH_CAPITALS = 1  # "vitamin A", "NO synthase": the capitals are all that tells them from prose
    HEADING = 2  # "Hypertension, Pulmonary": as written, or it would match "hypertension, pulmonary oedema"
    CODE = 3  # BRCA1: any case, but not with a space put in
    LETTERS = 4  # EGFR: with a capital, or any case in a question
    WORD_IN_CAPITALS = 5  # CAT: as written


class Name(NamedTuple):
    key: str
    rank: Rank
    form: Form
    written: str  # the part that the text has to follow


def ordinary_words() -> frozenset[str]:
    """The keys of everyday English words, which many a symbol and trade name also spells."""
    from wordfreq import top_n_list  # slow to import, and only needed to build a lexicon

    return frozenset(map(key_of, top_n_list("en", _FREQUENT_WORDS)))


def names_of(term: Term, ordinary: Collection[str]) -> list[Name]:
    names: dict[tuple[str, str], Name] = {}
    ranked = [(Rank.LABEL, (term.label,)), (Rank.SYNONYM, term.synonyms), (Rank.ALIAS, term.aliases)]
    for rank, spellings in ranked:
        for spelling in spellings:
            for written in _wordings(spelling, rank):
                if name := _name(written, rank, term, ordinary):
                    names.setdefault((name.key, name.written), name)
    return list(names.values())


def fits(form: Form, name: str, written: str, is_question: bool) -> bool:
    """Whether text with a name's key is written closely enough to be that name."""
    match form:
        case Form.WORDS:
            return True
        case Form.WORDS_WITH_CAPITALS:
            return name in TOKEN.findall(written) or (is_question and written.upper().endswith(f" {name}"))
        case Form.HEADING:
            return written == name
        case Form.CODE:
            return " " in name or " " not in written or (len(written) > 4 and written.split()[0].isupper())
    letters, expected = letters_of(written), letters_of(name)
    if letters in (expected, f"{expected}s"):
        return True
    any_case = is_question or (len(letters) > 2 and not letters.islower())
    return form is Form.LETTERS and any_case and letters.upper() == expected.upper()


def letters_of(written: str) -> str:
    return "".join(TOKEN.findall(written))


def is_gene_or_protein(term: Term) -> bool:
    return bool(term.symbol) or term.id.startswith(("OGG:", "PR:"))


def _wordings(name: str, rank: Rank) -> Iterator[str]:
    """The name as people write it. MeSH inverts its names: "Neoplasms, Gingival"."""
    name = _HUMAN.sub("", name)
    parts = name.split(", ")
    if len(parts) == 1 or rank is Rank.LABEL:
        yield name
    if 1 < len(parts) <= 3 and not parts[-1].startswith("and "):
        yield " ".join(reversed(parts))
        if len(parts) == 3:
            yield f"{parts[1]} {parts[2]} {parts[0]}"
        if parts[-1].lower().startswith("type "):
            yield " ".join(parts)


def _name(written: str, rank: Rank, term: Term, ordinary: Collection[str]) -> Name | None:
    key = key_of(written)
    if len(key) > MAX_KEY_LENGTH or not re.search(r"[^\W\d]", key):
        return None
    if ", " in written:
        return Name(key, rank, Form.HEADING, written)
    is_descriptor = bool(term.tree_numbers)
    is_gene = is_gene_or_protein(term)
    is_words = _WORD.search(written) or not re.search(r"\d|[A-Z].*[A-Z]|[a-z][A-Z]", written)
    if is_words and len(letters_of(written)) > 2:
        # A gene, a chemical's nickname or a trade name that spells an everyday word is mostly that word.
        borrows_word = rank is Rank.ALIAS or term.id.startswith("MESH:C") or (is_gene and not is_descriptor)
        if key in GENERIC_KEYS or (borrows_word and key in ordinary):
            return None
        capitals = next((word for word in TOKEN.findall(written) if word in _STOP_WORDS_IN_CAPITALS), "")
        return Name(key, rank, Form.WORDS_WITH_CAPITALS if capitals else Form.WORDS, capitals)
    if re.search(r"\d", written):
        return Name(key, rank, Form.CODE, written)
    is_word = key in GENERIC_KEYS or (key in ordinary and not is_descriptor)
    return Name(key, rank, Form.WORD_IN_CAPITALS if is_word else Form.LETTERS, written)
