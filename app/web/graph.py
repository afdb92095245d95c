"""Downloads of the graph."""

from flask import Blueprint, Response

from app.web.requests import snapshot
from ontology.export import owl_document

blueprint = Blueprint("graph", __name__)


@blueprint.get("/export/ontology.owl")
def ontology() -> Response:
    current = snapshot()
    parts = owl_document(current.knowledge, current.concepts, current.mint, current.generation)
    headers = {"Content-Disposition": 'attachment; filename="ontology.owl"'}
    return Response(parts, mimetype="application/rdf+xml", headers=headers)
