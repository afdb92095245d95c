"""Letting the pages of other sites read answers. None may, unless LITLATTICE_ORIGINS names it."""

import os

from flask import Blueprint, Response, request

blueprint = Blueprint("origins", __name__)

_SHARED = ("/sparql", "/id/", "/api/", "/export/")


@blueprint.after_app_request
def allow_named_origins(response: Response) -> Response:
    named = {
        origin.rstrip("/") for origin in os.environ.get("LITLATTICE_ORIGINS", "").lower().replace(",", " ").split()
    }
    if named and request.path.startswith(_SHARED):
        response.vary.add("Origin")
        if request.origin and not named.isdisjoint((request.origin, "*")):
            response.access_control_allow_origin = request.origin
            response.headers["Access-Control-Allow-Headers"] = "Accept, Authorization, Content-Type"
            response.headers["Access-Control-Expose-Headers"] = "Retry-After, X-LitLattice-Generation"
    return response
