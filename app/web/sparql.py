"""The SPARQL 1.1 Protocol, for queries only."""

from collections.abc import Mapping

from flask import Blueprint, Response, abort, current_app, request

from app.web.requests import snapshot
from corpus.errors import RequestError
from queries.sparql.messages import GRAPH_TYPES, TABLE_TYPES, Query

blueprint = Blueprint("sparql", __name__)


@blueprint.route("/sparql", methods=["GET", "POST"])
def endpoint() -> Response:
    if "update" in request.values or request.mimetype == "application/sparql-update":
        abort(403, "Updates are not allowed: this endpoint is read-only.")
    is_direct = request.method == "POST" and request.mimetype == "application/sparql-query"
    texts = [request.get_data(as_text=True)] if is_direct else request.values.getlist("query")
    if len(texts) != 1:
        raise RequestError("Send one query: in the parameter `query`, or as a body of type application/sparql-query.")
    query = Query(
        texts[0],
        _preferred(TABLE_TYPES),
        _preferred(GRAPH_TYPES),
        tuple(request.values.getlist("default-graph-uri")),
        tuple(request.values.getlist("named-graph-uri")),
    )
    reply = current_app.extensions["sparql"].run(snapshot().store, query)
    headers = {"Vary": "Accept", "X-LitLattice-Generation": snapshot().generation}
    return Response(reply.body, mimetype=reply.media_type, headers=headers)


def _preferred(offered: Mapping[str, str]) -> str:
    types = list(offered.values())
    return request.accept_mimetypes.best_match(types, default=types[0])
