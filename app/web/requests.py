"""What the page and the API both take from a request."""

from typing import TypeVar

import msgspec
from flask import Response, current_app, g, request

from corpus.errors import RequestError
from queries.request import SearchRequest
from queries.snapshot import Snapshot

T = TypeVar("T")


def snapshot() -> Snapshot:
    """The same one for the whole request."""
    if "snapshot" not in g:
        g.snapshot = current_app.extensions["snapshots"].current()
    current: Snapshot = g.snapshot
    return current


def search_request() -> SearchRequest:
    if request.method == "POST":
        return SearchRequest.parse(json_body(dict[str, object]))
    return SearchRequest.parse(
        {**request.args.to_dict(), "concept": list(filter(None, request.args.getlist("concept")))}
    )


def json_body(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RequestError(f"The body is not the JSON object that this address takes ({error}).") from error


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")
