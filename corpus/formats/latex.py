"""The LaTeX in BibTeX fields. Vendors leave %, & and $ bare, so only what is plainly LaTeX is treated as such."""

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

_MATHEMATICS = re.compile(r"(?<!\\)\$([^$]{1,200})(?<!\\)\$")
_PIECE = re.compile(
    r"""\\[`'^"~=.] ?(?:\{\\?[A-Za-z]\}|\\[ij]\b ?|[A-Za-z])"""  # an accent
    r"|\\[bcdHkruv](?: ?\{\\?[A-Za-z]\}| [A-Za-z])"
    r"|\\[A-Za-z]+ ?|\\.|[{}]|---?|``|(?<=[\w.])~(?=[A-Za-z])",
    re.DOTALL,
)
_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}  # BibTeX counts even an escaped brace
_ESCAPES |= {character: f"\\{character}" for character in "&%$#_"}
_PLAIN = {"{": "", "}": "", "--": "–", "---": "—", "``": "“", "~": " ", "\\\\": " ", r"\^": "^", r"\~": "~"}
_PLAIN |= {escape.removesuffix("{}"): character for character, escape in _ESCAPES.items()}
_PLAIN |= {r"\par": "\n", r"\textless": "<", r"\textgreater": ">"}
_SPECIAL = re.compile(r"[\\~^{}&%$#_\n]|([-`'])(?=\1)|[!?](?=`)")
_CONVERTER = LatexNodes2Text()


def from_latex(text: str) -> str:
    r"""
    >>> from_latex(r"{\v{S}}eva: 5% of {TNF}-$\beta$ in \textit{E.~coli} costs $5 to $6")
    'Ševa: 5% of TNF-β in E. coli costs $5 to $6'
    """
    text = " ".join(text.split())
    if not any(mark in text for mark in ("\\", "{", "}", "$", "~", "--", "``")):
        return text
    if "$" in text:
        text = _MATHEMATICS.sub(_formula, text)
    if "``" in text:
        text = text.replace("''", "”")
    return _PIECE.sub(lambda piece: _character(piece[0]), text)


def to_latex(text: str) -> str:
    """Letters stay as they are, in UTF-8."""
    return _SPECIAL.sub(
        lambda found: " \\par " if found[0] == "\n" else _ESCAPES.get(found[0], f"{found[0]}{{}}"), text
    )


def _formula(found: re.Match[str]) -> str:
    is_formula = re.search(r"[\\^_]", found[1]) or re.fullmatch(r"[<>=+-]|[A-Za-z]", found[1])
    return re.sub(r"(?<!\\)[_^]", "", found[1]) + "{}" if is_formula else found[0]


@lru_cache(maxsize=1 << 12)
def _character(piece: str) -> str:
    if (known := _PLAIN.get(piece.rstrip() or piece)) is not None:
        return known
    try:
        text: str = _CONVERTER.latex_to_text(piece.rstrip() + "{}")
    except (IndexError, KeyError, AttributeError, TypeError):  # a command that wants more arguments
        return ""
    return " " if piece == "\\ " else "" if "%" in text else text
