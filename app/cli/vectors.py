"""Commands that train, use, export and score the word vectors."""

import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.asking import AsJson, snapshot_of
from app.cli.building import run

if TYPE_CHECKING:
    from app.evaluation.similarity import Correlation, Score

commands, exports, evaluations = typer.Typer(), typer.Typer(), typer.Typer()


class SettingsName(StrEnum):
    default = "default"
    paper = "paper"


class VectorFormat(StrEnum):
    text = "text"
    binary = "binary"
    projector = "projector"


@commands.command()
def train(
    context: typer.Context,
    seed: Annotated[int | None, typer.Option(min=0, max=2**31 - 1, help="Default: the last one, or 0.")] = None,
    name: Annotated[
        SettingsName, typer.Option("--settings", help="For the word vectors. The MORE paper's take hours.")
    ] = SettingsName.default,
    epochs: Annotated[int | None, typer.Option(min=1, max=10_000, help="In place of the settings' own.")] = None,
) -> None:
    """Fit the model again: keyphrases, relatedness and word vectors."""
    from app import changes
    from embeddings.settings import NAMED

    settings = replace(NAMED[name], epochs=epochs, min_steps=0) if epochs else NAMED[name]
    run(context, lambda library, progress: changes.train(library, seed, progress, settings))


@commands.command()
def similar(
    context: typer.Context,
    term: Annotated[str, typer.Argument(help="A word, a phrase or a concept's id.")],
    other: Annotated[str | None, typer.Argument(metavar="[TERM]")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many neighbours.")] = 10,
    as_json: AsJson = False,
) -> None:
    """List a term's neighbours, or compare two terms by every measure."""
    from app.cli import printing
    from queries.similarity import DEFAULT_MEASURE, MEASURES, neighbours, similarity

    snapshot = snapshot_of(context)
    if other is not None:
        scores = {measure: similarity(snapshot, term, other, measure) for measure in MEASURES}
        compared = {"generation": snapshot.generation, "score": scores[DEFAULT_MEASURE], "measures": scores}
        printing.json(compared) if as_json else printing.scores(scores.items())
    elif as_json:
        printing.json({"generation": snapshot.generation, "neighbours": neighbours(snapshot, term, limit)})
    else:
        printing.table((n.term, printing.figure(n.score), n.concept or "") for n in neighbours(snapshot, term, limit))


@exports.command("vectors")
def export_vectors(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PATH", help="For the projector, a folder.")],
    format_: Annotated[
        VectorFormat | None,
        typer.Option("--format", help="Default: binary for .bin, projector for a folder that exists, or else text."),
    ] = None,
    concepts: Annotated[bool, typer.Option("--concepts", help="Refined words, and concepts by their ids.")] = False,
) -> None:
    """Write the word vectors in word2vec's formats, or for TensorFlow's Embedding Projector."""
    from embeddings.exchange import write_projector, write_word2vec
    from queries.similarity import exported, wording

    snapshot = snapshot_of(context)
    vectors = exported(snapshot, concepts)
    if format_ is VectorFormat.projector or (format_ is None and output.is_dir()):
        write_projector(output, vectors, (wording(snapshot, key) for key in vectors.vocabulary), snapshot.generation)
    else:
        write_word2vec(output, vectors, format_ is VectorFormat.binary if format_ else output.suffix.lower() == ".bin")
    print(f"Wrote {len(vectors):,} vectors of generation {snapshot.generation} to {output}.", file=sys.stderr)


@evaluations.command("similarity")
def evaluate_similarity(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Tables of two terms and their ratings.")],
    skip_gram: Annotated[
        bool, typer.Option("--skip-gram", help="Train the baseline too, which takes as long as MORE did.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Correlate each measure with people's ratings of pairs of terms."""
    from app.cli import printing
    from app.cli.terminal import TerminalProgress
    from app.evaluation.ratings import read_ratings
    from app.evaluation.similarity import measures, score_pairs, train_skip_gram

    snapshot, progress = snapshot_of(context), TerminalProgress()
    files = {str(path): read_ratings(path) for path in paths}
    named = measures(snapshot, train_skip_gram(snapshot, progress) if skip_gram else None)
    scores = {path: score_pairs(rated, named) for path, rated in files.items()}
    if as_json:
        printing.json({"generation": snapshot.generation, "files": scores})
        return
    for path, rows in scores.items():
        print(f"{path}\n" if len(scores) > 1 else "", end="")
        for title in dict.fromkeys(row.ratings for row in rows):
            header = (f"with {title}", "coverage", "Pearson (95% CI)", "p", "Spearman (95% CI)", "p")
            printing.table([header, *(_cells(row) for row in rows if row.ratings == title)])
            print()
    if not skip_gram:
        progress.note("--skip-gram trains the baseline, and fills its row.")


def _cells(score: "Score") -> tuple[str, ...]:
    def shown(r: "Correlation | None") -> tuple[str, str]:
        return (f"{r.value:.3f} ({r.low:.3f} to {r.high:.3f})", f"{r.p_value:.1e}") if r else ("-", "-")

    name = {"more": "MORE", "refined": "refined (default)"}.get(score.measure, score.measure)
    return name, f"{score.covered}/{score.pairs}", *shown(score.pearson), *shown(score.spearman)
