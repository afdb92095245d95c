"""The JSON API."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, current_app, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from app.web.requests import json_body, json_response, search_request, snapshot
from corpus.paper import Paper
from queries.annotation import MEDIA_TYPES, annotate_as
from queries.search import search
from queries.similarity import DEFAULT_MEASURE, similarity

blueprint = Blueprint("api", __name__)


@dataclass(frozen=True)
class AnnotationRequest:
    text: str
    format: str = "json"


@dataclass(frozen=True)
class Compared:
    generation: str
    measure: str
    score: float | None


@dataclass(frozen=True)
class Found:
    generation: str
    paper: Paper


@blueprint.route("/api/search", methods=["GET", "POST"])
def search_papers() -> Response:
    return json_response(search(snapshot(), search_request()))


@blueprint.post("/api/annotate")
def annotate_text() -> Response:
    asked = json_body(AnnotationRequest)
    return Response(annotate_as(snapshot(), asked.text, asked.format), mimetype=MEDIA_TYPES[asked.format])


@blueprint.get("/api/similarity")
def compare_terms() -> Response:
    measure = request.args.get("measure") or DEFAULT_MEASURE
    score = similarity(snapshot(), request.args.get("a", ""), request.args.get("b", ""), measure)
    return json_response(Compared(snapshot().generation, measure, score))


@blueprint.get("/api/papers/<path:id_>", merge_slashes=False)
def one_paper(id_: str) -> AnyResponse:
    paper = snapshot().paper(id_) or abort(404, "This library has no paper with that id.")
    if paper.id != id_:
        return redirect(url_for(".one_paper", id_=paper.id), 308)
    return json_response(Found(snapshot().generation, paper))


@blueprint.get("/api/status")
def status() -> Response:
    return json_response(current_app.extensions["snapshots"].library.published().summary())


@blueprint.get("/healthz")
def health() -> Response:
    return json_response({"status": "ok", "generation": snapshot().generation})
