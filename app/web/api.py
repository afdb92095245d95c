"""The JSON API and the OWL download."""

from flask import Blueprint, Response, abort, current_app, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from app.web.requests import json_body, json_response, search_request, snapshot
from corpus.errors import RequestError
from ontology.export import owl_document
from queries.annotation import MEDIA_TYPES, annotate_as
from queries.search import search
from queries.similarity import DEFAULT_MEASURE, similarity

blueprint = Blueprint("api", __name__)


@blueprint.route("/api/search", methods=["GET", "POST"])
def search_papers() -> Response:
    return json_response(search(snapshot(), search_request()))


@blueprint.post("/api/annotate")
def annotate_text() -> Response:
    body = json_body()
    text, format_ = body.get("text"), str(body.get("format") or request.args.get("format") or "json")
    if not isinstance(text, str):
        raise RequestError('text: send the text to annotate, as in {"text": "Zinc and cancer"}.')
    return Response(annotate_as(snapshot(), text, format_), mimetype=MEDIA_TYPES[format_])


@blueprint.get("/api/similarity")
def compare_terms() -> Response:
    measure = request.args.get("measure") or DEFAULT_MEASURE
    score = similarity(snapshot(), request.args.get("a", ""), request.args.get("b", ""), measure)
    return json_response({"generation": snapshot().generation, "measure": measure, "score": score})


@blueprint.get("/api/papers/<path:id_>", merge_slashes=False)
def one_paper(id_: str) -> AnyResponse:
    paper = snapshot().paper(id_) or abort(404, "This library has no paper with that id.")
    if paper.id != id_:
        return redirect(url_for(".one_paper", id_=paper.id), 308)
    return json_response({"generation": snapshot().generation, "paper": paper})


@blueprint.get("/api/status")
def status() -> Response:
    return json_response(current_app.extensions["snapshots"].library.published().summary())


@blueprint.get("/healthz")
def health() -> Response:
    return json_response({"status": "ok", "generation": snapshot().generation})


@blueprint.get("/export/ontology.owl")
def ontology() -> Response:
    current = snapshot()
    parts = owl_document(current.knowledge, current.concepts, current.mint, current.generation)
    headers = {"Content-Disposition": 'attachment; filename="ontology.owl"'}
    return Response(parts, mimetype="application/rdf+xml", headers=headers)
