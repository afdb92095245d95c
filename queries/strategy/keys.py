"""The one spelling under which a name is indexed and looked up."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corpus.text import fold, words

_APOSTROPHE = re.compile("['‘’ʼ]")
# It follows initials: in "Smith JR" and "van Dam IV" the last letters are the initials themselves.
_SUFFIX = re.compile(r" (?:[A-Z.]{1,8}|[a-z]{1,2}),? ((?i:jr|sr|\d(?:st|nd|rd|th))|II|III|IV)\.?$")
_ISSN = re.compile(r"(\d{4})-?(\d{3}[\dxX])")
_SUBTITLE = re.compile(r" \(| [:=] ")
_MAX_INITIALS = 4
_MAX_SURNAME = 6  # words


@lru_cache(1 << 16)
def name_key(name: str) -> str:
    """Without case, accents and punctuation; "&" is "and"."""
    if name.isascii() and name.isalpha():  # most surnames, at a fraction of the cost
        return name.lower()
    return " ".join(words(name.replace("&", " and ")))


@lru_cache(1 << 14)
def journal_key(name: str) -> str:
    if issn := _ISSN.fullmatch(name):
        return "".join(issn.groups()).lower()
    return name_key(name).removeprefix("the ")


def journal_keys(title: str) -> set[str]:
    """NLM's titles carry places and subtitles: "Lancet (London, England)"."""
    return {journal_key(title), journal_key(_SUBTITLE.split(title)[0])}


def author_key(author: str) -> str:
    """ "Smith JA Jr" is `smith|ja|jr`. A group has only the first part."""
    name, suffix = _without_suffix(author)
    surname, _, initials = name.rpartition(" ")
    if surname and initials.isupper() and len(initials) <= _MAX_INITIALS:
        return f"{name_key(surname)}|{fold(initials)}|{suffix}"
    return f"{name_key(name)}||{suffix}"


def full_author_key(author: str) -> str:
    """ "Smith, Jane A" is `smith,jane a `."""
    surname, _, given = _APOSTROPHE.sub("", author).partition(",")
    return f"{name_key(surname)},{name_key(given)} " if given and not given.isupper() else ""


def author_prefixes(author: str, has_all_initials: bool) -> Iterator[str]:
    """How the keys begin of those who may be meant. Case cannot tell where a typed surname ends."""
    name, suffix = _without_suffix(author.removesuffix("*"))
    parts, is_truncated = name_key(name).split(), author.endswith("*")
    yield " ".join(parts) + ("" if is_truncated else "|")
    ending = f"|{suffix}" if (has_all_initials or suffix) and not is_truncated else ""
    for cut in range(1, min(len(parts), _MAX_SURNAME + 1)):
        front, back = " ".join(parts[:cut]), " ".join(parts[cut:])
        if len(initials := "".join(parts[cut:])) <= _MAX_INITIALS:
            yield f"{front}|{initials}{ending}"
        if len(parts[cut]) > 1:
            yield f"{front},{back}{'' if is_truncated else ' '}"
        if len(parts[0]) > 1 and len(back) > 1 and "," not in name:
            yield f"{back},{front} "  # Jane Smith


def _without_suffix(author: str) -> tuple[str, str]:
    author = _APOSTROPHE.sub("", author)
    found = _SUFFIX.search(author)
    return (author[: found.start(1)].rstrip(", "), fold(found[1])) if found else (author, "")
