"""The command line. Commands import what they need when they run, so that --help answers at once."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import asking, building, evaluating, serving, vectors
from corpus.errors import LitLatticeError


def _group(help_: str) -> typer.Typer:
    return typer.Typer(
        help=help_,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


cli = _group("A search engine and knowledge graph for your biomedical papers. Start with: litlattice demo")
ontology = _group("Add, list and remove ontologies.")
topics = _group("Choose where the lattice's topics come from.")
evaluate = _group("Score the library against labelled data.")
export = _group("Write out what the library has learned.")

cli.command()(serving.demo)
cli.command()(building.add)
cli.command()(asking.search)
cli.command()(serving.serve)
cli.command()(asking.annotate)
cli.command()(vectors.similar)
cli.command()(asking.sparql)
cli.command()(asking.status)
cli.command()(building.correct)
cli.command()(vectors.train)
cli.command()(building.rebuild)
ontology.command("add")(building.add_ontologies)
ontology.command("list")(asking.list_ontologies)
ontology.command("remove")(building.remove_ontologies)
topics.command("wikipedia")(building.wikipedia_topics)
topics.command("ontologies")(building.ontology_topics)
evaluate.command()(evaluating.linking)
evaluate.command("similarity")(vectors.evaluate_similarity)
export.command("owl")(asking.export_owl)
export.command("vectors")(vectors.export_vectors)
cli.add_typer(ontology, name="ontology")
cli.add_typer(topics, name="topics")
cli.add_typer(export, name="export")
cli.add_typer(evaluate, name="evaluate")


@cli.callback()
def _choose_library(
    context: typer.Context,
    library: Annotated[
        Path,
        typer.Option("--library", "-L", envvar="LITLATTICE_LIBRARY", metavar="DIR", help="The library folder."),
    ] = Path("litlattice-library"),
) -> None:
    context.obj = library


def main() -> None:
    # Windows would otherwise write a pipe in its code page, which has no Greek letters.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        cli(prog_name="litlattice")
    except LitLatticeError as error:
        sys.exit(f"litlattice: {error}")
    except UnicodeEncodeError:
        sys.exit("litlattice: an argument is not valid text. Check that your terminal uses UTF-8.")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"litlattice: {place}{error.strerror or error}.")
