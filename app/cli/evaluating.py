"""Commands that score a library."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.asking import AsJson, snapshot_of
from corpus.errors import FileError

evaluations = typer.Typer()

_PLOT_FORMATS = ("png", "svg", "pdf")


@evaluations.command()
def retrieval(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A BEIR folder, or a file of TREC judgements.")],
    questions: Annotated[Path | None, typer.Option(help="TREC topics, JSON Lines, or ids and texts by tabs.")] = None,
    split: Annotated[str, typer.Option(help="Of a BEIR folder.")] = "test",
    method: Annotated[list[str] | None, typer.Option(metavar="hybrid|facet|bm25", help="Default: all.")] = None,
    run: Annotated[Path | None, typer.Option(help="Write the first method's ranking here, as a TREC run.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw precision and recall here: PNG, SVG or PDF.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score the search methods against relevance judgements of the library's papers."""
    from app.cli import printing
    from app.cli.terminal import TerminalProgress
    from app.evaluation import retrieval as scoring
    from app.evaluation.judgements import read_judged
    from corpus.files import replacing
    from queries.request import SearchRequest

    if plot and plot.suffix[1:].lower() not in _PLOT_FORMATS:
        raise FileError(plot, "a plot's name ends in .png, .svg or .pdf.")
    methods = [SearchRequest.parse({"method": name}).method for name in method or ("hybrid", "facet", "bm25")]
    judged = read_judged(path, split, questions)
    runner = scoring.Runner(snapshot_of(context), judged)
    if not runner.present:
        raise FileError(path, "the library has none of the judged papers. Add the collection's corpus first.")
    if runner.absent:
        print(f"{len(runner.absent):,} judged papers are not in the library, and count as missed.", file=sys.stderr)
    track = TerminalProgress().track
    runs = {m: [runner.run(each.question, m) for each in track(judged, f"Searching by {m}")] for m in methods}
    qualities = [scoring.quality(name, judged, ranked) for name, ranked in runs.items()]
    if run:
        with replacing(run) as file:
            file.writelines(line.encode() for line in scoring.run_lines(methods[0], judged, runs[methods[0]]))
    if plot:
        with replacing(plot) as file:
            scoring.plot(qualities, file, plot.suffix[1:].lower())
    if as_json:
        printing.json(qualities)
    else:
        figures = ((q, map(printing.figure, (q.ndcg_10, q.map, q.recall_100, q.recall_1000))) for q in qualities)
        rows = ((q.method, f"{q.answered} of {q.questions}", *each) for q, each in figures)
        printing.table([("method", "answered", "nDCG@10", "MAP", "recall@100", "recall@1000"), *rows])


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
