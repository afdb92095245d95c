"""Downloads of the lattice and the graph."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from flask import Blueprint, Response, request

from app import graph_exports
from app.web.requests import snapshot
from corpus.errors import RequestError
from queries.request import SearchRequest

blueprint = Blueprint("graph", __name__)


class Options(msgspec.Struct, frozen=True):
    """What an export takes beside the parameters of a search."""

    min_support: Annotated[int, msgspec.Meta(ge=1)] = 1
    classes_only: bool = False


@blueprint.get("/export/ontology.owl")
def ontology() -> Response:
    """The learned ontology as OWL."""
    blocks = graph_exports.owl(snapshot(), _cut(), _options().classes_only)
    return _download(blocks, "application/rdf+xml")


@blueprint.get("/export/matches.sssom.tsv")
def matches() -> Response:
    """The lattice's matches to the ontologies as SSSOM."""
    return _download(graph_exports.sssom(snapshot(), _cut()), "text/tab-separated-values")


@blueprint.get("/export/context.cxt")
def context() -> Response:
    """The papers' topics as a formal context."""
    return _download(graph_exports.cxt(snapshot(), _cut()), "text/plain")


@blueprint.get("/export/graph.nq")
def quads() -> Response:
    """The whole graph as N-Quads."""
    return _download(graph_exports.quads(snapshot()), "application/n-quads")


def _options() -> Options:
    try:
        return msgspec.convert({name: value for name, value in request.args.items() if value}, Options, strict=False)
    except msgspec.ValidationError as error:
        raise RequestError("min_support takes a whole number from 1 up, and classes_only true or false.") from error


def _cut() -> graph_exports.Cut:
    return graph_exports.Cut(
        SearchRequest.parse(
            {name: value for name, value in request.args.items() if name not in Options.__struct_fields__}
        ),
        _options().min_support,
    )


def _download(blocks: Iterator[bytes], media_type: str) -> Response:
    headers = {
        "Content-Disposition": f'attachment; filename="{request.path.rpartition("/")[2]}"',
        "X-LitLattice-Generation": snapshot().generation,
    }
    return Response(blocks, mimetype=media_type, headers=headers)
