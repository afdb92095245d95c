"""Links from one view of a search to another. All of a page's state is in its address."""

from contextlib import nullcontext, suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote_plus, urlencode

import msgspec
from flask import request, url_for

from app.web import short_addresses
from app.web.requests import SHORT
from corpus.errors import LitLatticeError
from queries.hits import Hits
from queries.request import SearchRequest

LONGEST_IN_AN_ADDRESS = 1000  # characters of `q`, once quoted; gunicorn refuses a whole address of over 4,094


def changed_fields(value: msgspec.Struct) -> dict[str, Any]:
    """Those that are not at their defaults."""
    fields = msgspec.structs.fields(value)
    return {f.encode_name: getattr(value, f.name) for f in fields if getattr(value, f.name) != f.default}


class Address:
    """Of a search on some page, with that page's own parameters."""

    def __init__(self, endpoint: str, asked: SearchRequest, must_be_short: bool = False, **own: Any) -> None:
        self._path = url_for(endpoint, **(request.view_args or {}) if endpoint == request.endpoint else {})
        self._asked, self._must_be_short, self._own = asked, must_be_short, own

    def __call__(self, **changes: Any) -> str:
        """The same page with some changes, from its first results. None takes a parameter out."""
        return _joined(self._path, self.pairs(**changes))

    def at(self, endpoint: str, path: dict[str, Any] | None = None, **changes: Any) -> str:
        """The same search on another page."""
        return _joined(url_for(endpoint, **path or {}), self.pairs(**dict.fromkeys(self._own) | changes))

    def toggled(self, name: str, value: str) -> list[str]:
        """A repeating parameter's values, with this one put in or taken out."""
        values = self._state.get(name, ())
        return [each for each in values if each != value] if value in values else [*values, value]

    def narrowed(self, *values: str) -> str:
        return self(concept=list(dict.fromkeys([*self._asked.concept, *values])))

    def pairs(self, **changes: Any) -> list[tuple[str, str]]:
        """For a form's hidden fields."""
        fields = self._state | ({SHORT: None} if "q" in changes else {}) | changes
        lists = {name: value if isinstance(value, list | tuple) else [value] for name, value in fields.items()}
        return [(name, str(each)) for name, values in lists.items() for each in values if each not in (None, "", 0)]

    @cached_property
    def _state(self) -> dict[str, Any]:
        fields = changed_fields(self._asked) | self._own | {"offset": None}
        if len(quote_plus(self._asked.q)) > LONGEST_IN_AN_ADDRESS:
            with nullcontext() if self._must_be_short else suppress(LitLatticeError):
                fields = {SHORT: short_addresses.key_for(self._asked.q)} | fields | {"q": None}
        return fields


def counted_by(asked: SearchRequest, hits: Hits) -> SearchRequest:
    """The search whose hits are the papers that the analytics count: for a question, all that have its concepts."""
    if hits.seeds or not hits.reading.topics:
        return asked
    concepts = dict.fromkeys([*(topic.concept for topic in hits.reading.topics), *asked.concept])
    return msgspec.structs.replace(asked, q="", syntax=None, drop=(), use=(), concept=tuple(concepts))


def _joined(path: str, pairs: list[tuple[str, str]]) -> str:
    return f"{path}?{urlencode(pairs, safe=':')}" if pairs else path
