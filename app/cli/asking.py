"""Commands that read a library."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from queries.snapshot import Snapshot

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class ResultFormat(StrEnum):
    tsv = "tsv"
    csv = "csv"
    json = "json"
    xml = "xml"


def search(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="A question. Without one, every paper is a hit.")] = "",
    method: Annotated[str, typer.Option(metavar="hybrid|facet|bm25")] = "hybrid",
    syntax: Annotated[str, typer.Option(metavar="question|strategy", help="Default: go by the query.")] = "",
    concept: Annotated[list[str] | None, typer.Option(metavar="CURIE", help="Only papers under it. Repeats.")] = None,
    limit: int = 20,
    offset: int = 0,
    as_json: AsJson = False,
) -> None:
    """Answer a question."""
    from app.cli import printing
    from queries.request import SearchRequest
    from queries.search import search as answer

    fields = {
        "q": query,
        "method": method,
        "syntax": syntax,
        "concept": concept,
        "limit": limit,
        "offset": offset,
    }
    found = answer(snapshot_of(context), SearchRequest.parse(fields))
    printing.json(found) if as_json else printing.answer(found, offset)


def annotate(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="Plain text. Default: standard input.")] = None,
    format_: Annotated[str, typer.Option("--format", metavar="table|json|pubtator|bioc|bioc-json")] = "table",
    as_json: AsJson = False,
) -> None:
    """Find the concepts that a text mentions."""
    from app.cli import printing
    from corpus.files import read_text
    from corpus.reading import MAX_TEXT_LENGTH
    from queries import annotation

    snapshot, text = snapshot_of(context), read_text(file, MAX_TEXT_LENGTH)
    if as_json or format_ != "table":
        printing.content(annotation.annotate_as(snapshot, text, "json" if as_json else format_))
    else:
        printing.annotation(annotation.annotate(snapshot, text))


def sparql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(metavar="QUERY|FILE", help="Or - for standard input.")],
    format_: Annotated[
        ResultFormat, typer.Option("--format", help="For tables; graphs are Turtle.")
    ] = ResultFormat.tsv,
    timeout: Annotated[float, typer.Option(min=0.1, max=86_400, metavar="SECONDS")] = 30,
) -> None:
    """Run a read-only SPARQL query."""
    from contextlib import closing

    from app.cli import printing
    from app.library import Library
    from corpus.files import read_text
    from queries.sparql.messages import TABLE_TYPES, Limits, Query
    from queries.sparql.runner import SparqlRunner

    limits = Limits(seconds=timeout)
    if query == "-" or ("{" not in query and not query.lstrip().upper().startswith(("DESCRIBE", "PREFIX"))):
        query = read_text(None if query == "-" else Path(query), limits.query_characters)
    with closing(SparqlRunner(limits)) as runner:
        reply = runner.run(Library(context.obj).published().store, Query(query, TABLE_TYPES[format_]))
    printing.content(reply.body)


def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Say what the library holds."""
    from app.cli import printing
    from app.library import Library

    library = Library(context.obj)
    summary = library.published().summary()
    printing.json(summary) if as_json else printing.summary(library.folder, summary)


def list_ontologies(context: typer.Context, as_json: AsJson = False) -> None:
    """List the loaded ontologies."""
    from app.cli import printing
    from app.library import Library

    ontologies = Library(context.obj).published().summary().ontologies
    printing.json(ontologies) if as_json else printing.ontologies(ontologies)


def export_owl(context: typer.Context, output: Annotated[Path, typer.Option("--output", "-o", metavar="PATH")]) -> None:
    """Write the learned ontology as OWL."""
    from corpus.files import replacing
    from ontology.export import owl_document

    snapshot = snapshot_of(context)
    with replacing(output) as file:
        parts = owl_document(snapshot.knowledge, snapshot.concepts, snapshot.mint, snapshot.generation)
        file.writelines(part.encode() for part in parts)


def snapshot_of(context: typer.Context) -> "Snapshot":
    from app.library import Library
    from app.snapshots import open_snapshot

    return open_snapshot(Library(context.obj))
