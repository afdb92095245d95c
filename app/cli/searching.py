"""Commands that search the papers and count them."""

from typing import Annotated

import typer

from app.cli.asking import AsJson, snapshot_of

commands = typer.Typer()


@commands.command()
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
