"""Commands that bring papers in and take them out."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.building import run

commands, exports = typer.Typer(), typer.Typer()


@commands.command()
def add(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="FILE|DIR...", help="Plain or compressed.")],
    no_train: Annotated[bool, typer.Option("--no-train", help="Keep the model even if a new one is due.")] = False,
) -> None:
    """Add papers from PubMed XML or JSON Lines files."""
    from app import changes

    run(context, lambda library, progress: changes.add_papers(library, paths, not no_train, progress))
