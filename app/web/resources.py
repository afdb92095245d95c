"""The IRIs that a library mints: each leads a browser to its page, and gives any other client RDF."""

from urllib.parse import quote

from flask import Blueprint, abort, redirect, url_for
from werkzeug.wrappers import Response

from app.web import sparql
from app.web.requests import snapshot
from ontology.store.description import resource_query
from ontology.terms import iri_of
from queries.sparql.messages import GRAPH_TYPES, Query

blueprint = Blueprint("resources", __name__, url_prefix="/id")


@blueprint.get("/paper/<path:id_>", merge_slashes=False)
def paper(id_: str) -> Response:
    """A paper and its links."""
    found = snapshot().paper(id_) or abort(404, "This library has no paper with that id.")
    if found.id != id_:  # not for good: removing a record can undo a merge
        return redirect(url_for(".paper", id_=found.id), 307)
    return _page("pages.paper", id_=id_) if sparql.wants_page() else _rdf(snapshot().mint.paper(id_))


@blueprint.get("/class/<key>")
def lattice_class(key: str) -> Response:
    """A lattice concept with its members, superclasses and matches."""
    if sparql.wants_page():
        return _page("pages.lattice", concept=f"CLASS:{key}")
    return _rdf(snapshot().mint.classes() + quote(key))


@blueprint.get("/concept/<path:id_>", merge_slashes=False)
def concept(id_: str) -> Response:
    """What the library holds on a concept, which keeps an IRI of its own."""
    found = snapshot().concepts.get(id_) or abort(404, "This library has no concept with that id.")
    return _page("pages.concept", id_=found.term.id) if sparql.wants_page() else _rdf(iri_of(found.term.id))


@blueprint.get("/record/<digest>")
def record(digest: str) -> Response:
    """A source record as it was read."""
    return _rdf(snapshot().mint.record(quote(digest)), GRAPH_TYPES["turtle"] if sparql.wants_page() else None)


@blueprint.get("/ontology")
def ontology() -> Response:
    """The learned ontology."""
    return _page("pages.library" if sparql.wants_page() else "graph.ontology")


@blueprint.get("/matches")
def matches() -> Response:
    """The set of the lattice's matches."""
    return _page("graph.matches")


def _page(endpoint: str, **values: str) -> Response:
    response = redirect(url_for(endpoint, **values), 303)  # type: ignore[arg-type]
    response.vary.add("Accept")
    return response


def _rdf(iri: str, media_type: str | None = None) -> Response:
    media_type = media_type or sparql.graph_type()
    if b"true" not in sparql.run(Query(f"ASK {{ <{iri}> ?predicate ?value }}")).body:
        abort(404, "This library has nothing with that IRI.")
    return sparql.response(sparql.run(Query(resource_query(iri), graph_type=media_type)).body, media_type)
