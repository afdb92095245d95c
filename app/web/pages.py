"""The search page. All of its state is in the address, and it needs no JavaScript."""

from typing import Any

import msgspec
from flask import Blueprint, render_template, url_for

from app.web.requests import search_request, snapshot
from app.web.snippets import marked, snippet
from queries.bm25 import stems
from queries.request import SearchRequest
from queries.search import search
from queries.strategy import StrategyError

blueprint = Blueprint("pages", __name__)

METHODS = {"hybrid": "Best match", "facet": "Concepts only", "bm25": "Keywords only"}


@blueprint.get("/")
def search_page() -> tuple[str, int]:
    asked = search_request()
    wanted = frozenset(stems(asked.q))

    def address(endpoint: str = "pages.search_page", **changes: Any) -> str:
        """This search with some changes, from its first page, and without the parameters at their defaults."""
        fields: dict[str, Any] = msgspec.structs.asdict(asked) | {"offset": 0} | changes
        defaults = SearchRequest()
        return url_for(endpoint, **{name: v for name, v in fields.items() if v != getattr(defaults, name)})

    page = {"asked": asked, "methods": METHODS, "address": address, "snapshot": snapshot()}
    try:
        answer = search(snapshot(), asked)
    except StrategyError:
        return render_template("strategy.html", **page), 400
    highlighting = {
        "marked": lambda text: marked(text, wanted),
        "snippet": lambda text: snippet(text, wanted),
    }
    return render_template("search.html", answer=answer, **page, **highlighting), 200
