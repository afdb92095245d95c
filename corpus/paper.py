"""A record is what one file says about a paper. A paper is the merge of its records."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

_DOI = re.compile(r"10\.\d{4,9}/\S+")


@dataclass(frozen=True, slots=True)
class Heading:
    """One of NLM's MeSH headings. It is major if the descriptor or any of its qualifiers has the star."""

    descriptor: str
    name: str = ""
    major: bool = False
    qualifiers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    """The fields that records and papers share. An unknown field is empty."""

    source_ids: tuple[str, ...] = ()
    pmid: str = ""
    doi: str = ""
    pmcid: str = ""
    title: str = ""
    abstract: str = ""
    year: int | None = None
    journal: str = ""
    authors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    publication_types: tuple[str, ...] = ()
    headings: tuple[Heading, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Record(Citation):
    format: str
    source: str = ""  # the name of the file
    digest: str = ""  # of that name and the bytes as read
    supersedes: tuple[str, ...] = ()  # the digests of its earlier editions
    revision: tuple[int, ...] = ()  # later revisions of a record sort higher
    deleted: bool = False  # PubMed's notice that it has withdrawn this PMID


@dataclass(frozen=True, slots=True)
class AsRead:
    """A record beside the bytes that it was parsed from, which keep what no field holds."""

    record: Record
    original: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper(Citation):
    id: str
    former_ids: tuple[str, ...] = ()  # what its records would be called without the others
    sources: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.abstract}"


def normal_doi(written: str) -> str:
    """The bare, lower-case DOI in any of its spellings, or nothing."""
    found = _DOI.search(unquote(written) if "doi.org/" in written else written)
    return found[0].lower().rstrip(".") if found else ""


def year_in(date: str) -> int | None:
    found = re.search(r"(?<!\d)(1[6-9]|20)\d\d(?=(\d{4})?(?!\d))", date)
    return int(found[0]) if found else None
