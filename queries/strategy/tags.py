"""PubMed's field tags, under all of their names."""

from difflib import get_close_matches
from enum import StrEnum


class Tag(StrEnum):
    TITLE = "ti"
    ABSTRACT = "ab"
    TITLE_ABSTRACT = "tiab"
    TEXT_WORD = "tw"
    ALL = "all"
    KEYWORD = "ot"
    AFFILIATION = "ad"
    HEADING = "mh"
    MAJOR = "majr"
    CONCEPT = "concept"
    SUBHEADING = "sh"
    TYPE = "pt"
    SUBSTANCE = "nm"
    ACTION = "pa"
    AUTHOR = "au"
    JOURNAL = "ta"
    LANGUAGE = "la"
    STATUS = "sb"
    PMID = "pmid"
    DOI = "doi"
    PUBLISHED = "dp"
    ENTERED = "edat"
    CREATED = "crdt"


TEXT_TAGS = (Tag.TITLE, Tag.ABSTRACT, Tag.TITLE_ABSTRACT, Tag.TEXT_WORD, Tag.ALL, Tag.KEYWORD, Tag.AFFILIATION)
DATE_TAGS = (Tag.PUBLISHED, Tag.ENTERED, Tag.CREATED)
PROXIMITY_TAGS = (Tag.TITLE, Tag.TITLE_ABSTRACT, Tag.AFFILIATION)
EXPLODING_TAGS = (Tag.HEADING, Tag.MAJOR, Tag.SUBHEADING, Tag.TYPE)

LONG_NAMES = {
    Tag.TITLE: ("Title",),
    Tag.ABSTRACT: ("Abstract",),
    Tag.TITLE_ABSTRACT: ("Title/Abstract",),
    Tag.TEXT_WORD: ("Text Word", "Text Words"),
    Tag.ALL: ("All Fields",),
    Tag.KEYWORD: ("Other Term", "Other Terms"),
    Tag.AFFILIATION: ("Affiliation", "affl"),
    Tag.HEADING: ("MeSH", "MeSH Terms", "MeSH Term"),
    Tag.MAJOR: ("MeSH Major Topic",),
    Tag.SUBHEADING: ("Subheading", "MeSH Subheading", "MeSH Subheadings"),
    Tag.TYPE: ("Publication Type", "ptyp"),
    Tag.SUBSTANCE: ("Supplementary Concept", "Substance Name"),
    Tag.ACTION: ("Pharmacological Action",),
    Tag.AUTHOR: ("Author", "auth", "fau", "Author - Full", "Full Author Name", "cn", "Author - Corporate"),
    Tag.JOURNAL: ("Journal", "jour"),
    Tag.LANGUAGE: ("Language", "lang"),
    Tag.STATUS: ("Subset", "Filter"),
    Tag.PMID: ("uid",),
    Tag.PUBLISHED: ("Date - Publication", "Publication Date", "pdat"),
    Tag.ENTERED: ("Date - Entry", "Entry Date", "Date - Entrez", "Entrez Date"),
    Tag.CREATED: ("Date - Create", "Create Date"),
}

# PubMed's other tags, and what to do without them.
_UNSUPPORTED = {
    "1au|lastau|author - first|author - last": "Use [au].",
    "epdat|ppdat|mhda|dcom|lr|date - mesh|date - completion|date - modification": "Use [dp], [edat] or [crdt].",
    "rn|ec/rn number": "Name the substance, with [nm].",
    "aid|lid|location id|article identifier": "Use [doi].",
    "is|issn": "[ta] takes an ISSN.",
    "tt|transliterated title": "Use [ti].",
    "auid|book|cois|ed|gr|ip|ir|fir|isbn|jid|pg|pl|ps|pubn|si|vi|author - identifier|editor|grant number|"
    "grants and funding|investigator|issue|pagination|place of publication|publisher|secondary source id|volume|"
    "conflict of interest statements": "Leave this term out.",
}


def _key(name: str) -> str:
    return "".join(name.lower().replace("–", "-").split())


_TAGS = {_key(name): tag for tag in Tag for name in (tag.value, *LONG_NAMES.get(tag, ()))}
_ADVICE = {_key(name): advice for names, advice in _UNSUPPORTED.items() for name in names.split("|")}


def tag_named(name: str) -> Tag | None:
    return _TAGS.get(_key(name))


def instead_of(name: str) -> str | None:
    """What to do without a tag that PubMed has and LitLattice lacks."""
    return _ADVICE.get(_key(name))


def tag_like(name: str) -> Tag | None:
    """The tag of which this may be a misspelling."""
    return next((_TAGS[close] for close in get_close_matches(_key(name), _TAGS, 1, 0.75)), None)
