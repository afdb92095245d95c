"""The API's OpenAPI description. The schemas come from the types that the answers are made of."""

from importlib.metadata import version
from typing import Any

import msgspec
from flask import Blueprint, Response, request

from app.generation import Summary
from app.web.api import AnnotationRequest, Compared, Found
from app.web.requests import json_response
from queries.annotation import Annotation
from queries.request import SearchRequest
from queries.search import Answer
from queries.similarity import MEASURES

blueprint = Blueprint("openapi", __name__)

_TEXT = {"type": "string"}


class Failure(msgspec.Struct):
    error: str


@blueprint.get("/api/openapi.json")
def description() -> Response:
    types = (Annotation, AnnotationRequest, Answer, Compared, Failure, Found, SearchRequest, Summary)
    references, schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    content = {type_: {"application/json": {"schema": r}} for type_, r in zip(types, references, strict=True)}

    def operation(summary: str, answer: type, body: type | None = None, **parameters: object) -> dict[str, Any]:
        return {
            "summary": summary,
            "parameters": [
                {
                    "name": name,
                    "in": "path" if name == "id" else "query",
                    "required": name in ("id", "a", "b"),
                    "schema": schema,
                }
                for name, schema in parameters.items()
            ],
            "responses": {
                "200": {"description": summary, "content": content[answer]},
                "default": {"description": "Why there is no answer", "content": content[Failure]},
            },
        } | ({"requestBody": {"required": True, "content": content[body]}} if body else {})

    measure = {"enum": list(MEASURES)}
    paths = {
        "/api/search": {
            "get": operation("Papers and facets for a question", Answer, **schemas["SearchRequest"]["properties"]),
            "post": operation("Papers and facets for a question", Answer, SearchRequest),
        },
        "/api/annotate": {"post": operation("The concepts in a text", Annotation, AnnotationRequest)},
        "/api/similarity": {"get": operation("How alike two terms are", Compared, a=_TEXT, b=_TEXT, measure=measure)},
        "/api/papers/{id}": {"get": operation("One paper", Found, id=_TEXT)},
        "/api/status": {"get": operation("What the library holds", Summary)},
    }
    return json_response(
        {
            "openapi": "3.1.0",
            "info": {"title": "LitLattice", "version": version("litlattice")},
            "servers": [{"url": request.script_root or "/"}],
            "paths": paths,
            "components": {"schemas": schemas},
        }
    )
