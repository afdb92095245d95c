"""The process that runs queries, one at a time, on a store that it opens read-only."""

import faulthandler
import io
import re
import signal
import sys
from functools import lru_cache
from typing import Any

import pyoxigraph as ox

from ontology.store.schema import PREFIXES
from queries.sparql.keywords import spoilt, syntax_error
from queries.sparql.messages import GRAPH_TYPES, TABLE_TYPES, Query, Refusal, RefusedError, Reply, Task, receive, send

_GRACE_SECONDS = 5
_UPDATE = re.compile(r"\b(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\s", re.IGNORECASE)


class _CappedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self._limit:
            problem = f"The result is larger than {self._limit:,} bytes. Page it with LIMIT and OFFSET."
            raise RefusedError(Refusal.STOPPED, problem)
        return super().write(content)


def answer(task: Task) -> Reply:
    query = task.query
    _check(query.text)
    results = _store(task.store).query(query.text, prefixes=PREFIXES, **_dataset(query))
    body = _CappedBuffer(task.limits.result_bytes)
    if isinstance(results, ox.QueryTriples):
        media_type = _required(query.graph_type, GRAPH_TYPES)
        ox.serialize(results, body, ox.RdfFormat.from_media_type(media_type), prefixes=PREFIXES)
    else:
        media_type = _required(query.table_type, TABLE_TYPES)
        results.serialize(body, ox.QueryResultsFormat.from_media_type(media_type))
    return Reply(media_type, body.getvalue())


def _required(media_type: str | None, offered: dict[str, str]) -> str:
    if media_type is None:
        raise RefusedError(Refusal.NO_FORMAT, f"This query's result comes as {', '.join(offered.values())}.")
    return media_type


def _check(text: str) -> None:
    if syntax_error(spoilt(text, "service")) is None:
        return
    # Of the same length, so that an error's line and column hold.
    local = re.sub(r"service(\s+silent)?", lambda found: "GRAPH".ljust(len(found[0])), text, flags=re.I)
    error = syntax_error(spoilt(local, "service"))
    if error is None:
        raise RefusedError(Refusal.FORBIDDEN, "SERVICE is not allowed: this endpoint makes no outgoing requests.")
    if _UPDATE.search(text) and not re.search(r"\b(SELECT|ASK|CONSTRUCT|DESCRIBE)\b", text, re.IGNORECASE):
        raise RefusedError(Refusal.INVALID, "Updates are not allowed: this endpoint is read-only.")
    raise RefusedError(Refusal.INVALID, f"This is not a valid SPARQL query: {error[:400]}")


def _dataset(query: Query) -> dict[str, Any]:
    if query.default_graphs or query.named_graphs:
        try:
            return {
                "default_graph": [ox.NamedNode(iri) for iri in query.default_graphs],
                "named_graphs": [ox.NamedNode(iri) for iri in query.named_graphs],
            }
        except ValueError as error:
            raise RefusedError(Refusal.INVALID, f"A graph's name is no IRI: {error}") from error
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
        except RefusedError as error:
            reply = Reply(refusal=error.refusal, reason=str(error))
        except RuntimeError as error:  # such as a function that Oxigraph lacks
            reply = Reply(refusal=Refusal.INVALID, reason=str(error))
        except OSError as error:
            reply = Reply(refusal=Refusal.BROKEN_STORE, reason=str(error))
        faulthandler.cancel_dump_traceback_later()
        send(sys.stdout.buffer, reply)
        del reply  # a large one would count against the next query


if __name__ == "__main__":
    main()
