"""The process that runs queries, one at a time, on a store that it opens read-only."""

import faulthandler
import io
import re
import signal
import sys
from functools import lru_cache
from typing import Any

import pyoxigraph as ox

from corpus.errors import RequestError
from ontology.store.schema import PREFIXES
from queries.sparql.keywords import spoilt, syntax_error
from queries.sparql.messages import Query, Reply, Task, receive, send

_GRACE_SECONDS = 5
_UPDATE = re.compile(r"\b(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\s", re.IGNORECASE)


class _CappedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self._limit:
            raise RequestError(f"The result is larger than {self._limit:,} bytes. Page it with LIMIT and OFFSET.")
        return super().write(content)


def answer(task: Task) -> Reply:
    query = task.query
    _check(query.text)
    results = _store(task.store).query(query.text, prefixes=PREFIXES, **_dataset(query))
    body = _CappedBuffer(task.limits.result_bytes)
    if isinstance(results, ox.QueryTriples):
        results.serialize(body, ox.RdfFormat.from_media_type(query.graph_type))
        return Reply(query.graph_type, body.getvalue())
    results.serialize(body, ox.QueryResultsFormat.from_media_type(query.table_type))
    return Reply(query.table_type, body.getvalue())


def _check(text: str) -> None:
    if syntax_error(spoilt(text, "service")) is None:
        return
    # Of the same length, so that an error's line and column hold.
    local = re.sub(r"service(\s+silent)?", lambda found: "GRAPH".ljust(len(found[0])), text, flags=re.I)
    error = syntax_error(spoilt(local, "service"))
    if error is None:
        raise RequestError("SERVICE is not allowed: this endpoint makes no outgoing requests.")
    if _UPDATE.search(text) and not re.search(r"\b(SELECT|ASK|CONSTRUCT|DESCRIBE)\b", text, re.IGNORECASE):
        raise RequestError("Updates are not allowed: this endpoint is read-only.")
    raise RequestError(f"This is not a valid SPARQL query: {error[:400]}")


def _dataset(query: Query) -> dict[str, Any]:
    if query.default_graphs or query.named_graphs:
        try:
            return {
                "default_graph": [ox.NamedNode(iri) for iri in query.default_graphs],
                "named_graphs": [ox.NamedNode(iri) for iri in query.named_graphs],
            }
        except ValueError as error:
            raise RequestError(f"A graph's name is no IRI: {error}") from error
    # Asking for the union would override the query's own FROM.
    return {"use_default_graph_as_union": syntax_error(spoilt(query.text, "service", "from")) is None}


@lru_cache(maxsize=1)
def _store(folder: str) -> ox.Store:
    try:
        return ox.Store.read_only(folder)
    except RuntimeError as error:  # how Oxigraph reports a corrupt file
        raise OSError(str(error)) from error


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    while task := receive(sys.stdin.buffer, Task):
        # The runner enforces the limit. This is for when the runner itself was killed.
        faulthandler.dump_traceback_later(task.limits.seconds + _GRACE_SECONDS, exit=True)
        try:
            reply = answer(task)
        except (RequestError, RuntimeError) as error:
            reply = Reply(error=str(error))
        except OSError as error:
            reply = Reply(error=str(error), is_stores_fault=True)
        faulthandler.cancel_dump_traceback_later()
        send(sys.stdout.buffer, reply)


if __name__ == "__main__":
    main()
