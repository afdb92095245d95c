"""Telling whether a query uses a keyword, by asking the parser that will run it.

Oxigraph has no switch for SERVICE, and accepts spellings that other parsers and regular expressions miss.
So the word is spoilt wherever it stands. In a string, a name or a comment that changes nothing that the
grammar cares about; if the query no longer parses, the word was a keyword.
"""

import re
import secrets

import pyoxigraph as ox

from ontology.store.schema import PREFIXES

# No keyword holds digits. It is random so that a query cannot declare a prefix that looks spoilt.
_SPOILER = f"0{secrets.token_hex(8)}"


def spoilt(query: str, *keywords: str) -> str:
    for keyword in keywords:
        query = re.sub(
            f"({_spellings(keyword[0])})(?={_spellings(keyword[1:])})", rf"\g<1>{_SPOILER}", query, flags=re.I
        )
    return query


def syntax_error(query: str) -> str | None:
    """Only for a query whose SERVICE is spoilt or replaced: Oxigraph may start to evaluate it."""
    try:
        ox.Store().query(query, prefixes=PREFIXES)
    except SyntaxError as error:
        return str(error).replace(_SPOILER, "")
    return None


def _spellings(letters: str) -> str:
    """Each letter as itself, or as the escape for its code point in either case."""
    return "".join(
        rf"(?:{letter}|\\u0{{2,6}}(?:{ord(letter.lower()):x}|{ord(letter.upper()):x}))" for letter in letters
    )
