"""The Flask application: the search page, the JSON API, the SPARQL endpoint and the OWL download."""

import atexit

from flask import Flask

from app.library import Library
from app.snapshots import Snapshots
from app.web import api, errors, exports, graph, openapi, origins, pages, protection, resources, sparql
from queries.sparql.messages import Limits
from queries.sparql.runner import SparqlRunner

MAX_REQUEST_BYTES = 16_000_000


def create_app(library: Library, sparql_limits: Limits | None = None) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES)
    app.jinja_options = {**app.jinja_options, "trim_blocks": True, "lstrip_blocks": True}
    app.extensions["snapshots"] = Snapshots(library)
    app.extensions["sparql"] = runner = SparqlRunner(sparql_limits)
    atexit.register(runner.close)
    for module in (protection, origins, errors, pages, api, openapi, sparql, graph, resources, exports):
        app.register_blueprint(module.blueprint)
    return app
