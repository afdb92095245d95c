"""Commands that query and export the graph."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.cli.asking import snapshot_of

commands, exports = typer.Typer(), typer.Typer()


class ResultFormat(StrEnum):
    tsv = "tsv"
    csv = "csv"
    json = "json"
    xml = "xml"


@commands.command()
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


@exports.command("owl")
def export_owl(context: typer.Context, output: Annotated[Path, typer.Option("--output", "-o", metavar="PATH")]) -> None:
    """Write the learned ontology as OWL."""
    from corpus.files import replacing
    from ontology.export import owl_document

    snapshot = snapshot_of(context)
    with replacing(output) as file:
        parts = owl_document(snapshot.knowledge, snapshot.concepts, snapshot.mint, snapshot.generation)
        file.writelines(part.encode() for part in parts)
