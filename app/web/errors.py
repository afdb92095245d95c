"""Failures as each kind of client expects them: JSON, plain text or a page."""

from flask import Blueprint, Response, render_template, request
from werkzeug.exceptions import HTTPException

from app.web.requests import json_response
from corpus.errors import LitLatticeError, RequestError

blueprint = Blueprint("errors", __name__)


@blueprint.app_errorhandler(LitLatticeError)
def on_failure(error: LitLatticeError) -> Response:
    return _failure(str(error), 400 if isinstance(error, RequestError) else 503)


@blueprint.app_errorhandler(HTTPException)
def on_http_error(error: HTTPException) -> Response:
    response = _failure(error.description or error.name, error.code or 500)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _failure(message: str, status: int) -> Response:
    if request.path.startswith(("/api/", "/healthz")):
        return json_response({"error": message}, status)
    if request.path == "/sparql":
        return Response(f"{message}\n", status, mimetype="text/plain")
    return Response(render_template("error.html", message=message), status)
