"""Page titles: their one spelling, which of them can be articles, and their IRIs."""

import html
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from corpus.text import tidy

_UNESCAPED = ";@$!*(),/~:"  # what MediaWiki itself leaves in a page's address
_ILLEGAL = re.compile(r"[<>\[\]{}|]")
# Other wikis ("fr:Zinc", "wikt:zinc") and aliases ("Image:") are not listed in a dump.
# A colon in an article's title is nearly always followed by a space.
_FOREIGN_PREFIX = re.compile(r"[A-Za-z-]+:\S")
_DIRECTORY = re.compile(r"^(Lists?|Index|Outline|Glossary) of (?!refraction)|\(disambiguation\)$")
_QUALIFIER = re.compile(r" \([^()]+\)$")


@dataclass(frozen=True)
class Site:
    """What a dump says about its wiki."""

    base: str  # an article's IRI, less its title
    namespaces: frozenset[str]  # in lower case
    capitalises: bool

    def article_title(self, target: str) -> str:
        """The title that a link leads to, without its section. Empty if that is outside the articles."""
        title = tidy(html.unescape(unquote(target)).partition("#")[0].replace("_", " ")).lstrip(": ")
        prefix, colon, _ = title.partition(":")
        if _ILLEGAL.search(title) or _FOREIGN_PREFIX.match(title):
            return ""
        if colon and prefix.strip().lower() in self.namespaces:
            return ""
        capital = title[:1].upper()
        return capital + title[1:] if self.capitalises and len(capital) == 1 else title  # "ß" stays


def is_directory(title: str) -> bool:
    """Whether the title alone shows that a page only points to others."""
    return bool(_DIRECTORY.search(title))


def name_in(title: str) -> str:
    """As running text has it: "Mercury" for "Mercury (element)"."""
    return _QUALIFIER.sub("", title)


def iri_of(title: str, base: str) -> str:
    return base + quote(title.replace(" ", "_"), safe=_UNESCAPED)


def title_of(iri: str, base: str) -> str:
    return unquote(iri.removeprefix(base)).replace("_", " ")
