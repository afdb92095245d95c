"""Commands that score a library."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.asking import AsJson, snapshot_of
from corpus.errors import FileError

evaluations = typer.Typer()


@evaluations.command()
def linking(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A PubTator file, plain or compressed.")],
    loaded_only: Annotated[bool, typer.Option("--loaded-only", help="Leave out ids that no ontology has.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score the wikifier's concepts for each document against a file's annotations."""
    from app.cli import printing
    from app.evaluation.linking import score_links
    from corpus.formats.pubtator import read_documents

    scores = score_links(snapshot_of(context).wikifier, list(read_documents(path)), loaded_only)
    if not scores:
        raise FileError(path, "no annotation has a concept id in its sixth column, so there is nothing to score.")
    if as_json:
        printing.json(scores)
    else:
        rows = (
            (s.type, s.expected, s.not_loaded, *map(printing.figure, (s.precision, s.recall, s.f1))) for s in scores
        )
        printing.table([("type", "expected", "not loaded", "precision", "recall", "F1"), *rows])
