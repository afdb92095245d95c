"""What a search asks for, checked once for every interface."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec

from corpus.errors import RequestError

MAX_QUESTION_LENGTH = 20_000
MAX_LIMIT = 10_000
MAX_CONCEPTS = 100

Method = Literal["hybrid", "facet", "bm25"]
Syntax = Literal["question", "strategy"]

_TAGS = "ti|ab|tiab|tw|all|ot|mh|majr|sh|pt|nm|pa|au|ad|ta|dp|edat|crdt|la|pmid|doi|concept|mesh|title|text word"
_STRATEGY = re.compile(rf"\b(AND|OR|NOT)\b|(?i:\[({_TAGS})([ :/][^\]]{{0,30}})?\])")


class SearchRequest(msgspec.Struct, frozen=True):
    q: Annotated[str, msgspec.Meta(max_length=MAX_QUESTION_LENGTH)] = ""
    method: Method = "hybrid"
    syntax: Syntax | None = None
    concept: Annotated[tuple[str, ...], msgspec.Meta(max_length=MAX_CONCEPTS)] = ()
    limit: Annotated[int, msgspec.Meta(ge=0, le=MAX_LIMIT)] = 20
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0

    @classmethod
    def parse(cls, fields: Mapping[str, object]) -> "SearchRequest":
        """From a query string's or a JSON object's fields. An empty one counts as absent."""
        given = {name: value for name, value in fields.items() if value not in ("", None)}
        if isinstance(given.get("concept"), str):
            given["concept"] = [given["concept"]]
        try:
            return msgspec.convert(given, cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            name = re.split(r"\W", place)[0]
            raise RequestError(f"{name}: {_EXPECTED.get(name, problem)}.") from error

    @property
    def is_strategy(self) -> bool:
        return self.syntax == "strategy" or (self.syntax is None and bool(_STRATEGY.search(self.q)))


_EXPECTED = {
    "q": f"give a text of at most {MAX_QUESTION_LENGTH:,} characters",
    "method": "choose hybrid, facet or bm25",
    "syntax": "choose question or strategy",
    "concept": f"give at most {MAX_CONCEPTS} ids, such as MESH:D009369",
    "limit": f"give a whole number from 0 to {MAX_LIMIT:,}",
    "offset": "give a whole number from 0 up",
}
