"""Results as a terminal shows them."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from app.generation import OntologySummary, Summary
from corpus.text import tidy

if TYPE_CHECKING:
    from queries.annotation import Annotation


def json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value)).decode())


def content(body: bytes) -> None:
    sys.stdout.buffer.write(body if body.endswith(b"\n") else body + b"\n")


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[tidy(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def annotation(found: "Annotation") -> None:
    relevance = {topic.concept: topic.relevance for topic in found.topics}
    rows = [("start", "end", "text", "concept", "kind", "relevance", "label")]
    for m in found.mentions:
        label = f"{m.label} (here of {m.organism})" if m.organism else m.label
        rows.append((str(m.start), str(m.end), m.text, m.concept, m.kind, f"{relevance[m.concept]:.2f}", label))
    table(rows)


def scores(named: Iterable[tuple[str, float | None]]) -> None:
    table((name, figure(score)) for name, score in named)


def ontologies(loaded: Sequence[OntologySummary]) -> None:
    rows = ((o.name, f"{o.terms:,}", o.version or "-", o.source, o.licence or "-") for o in loaded)
    table([("ontology", "terms", "version", "source", "licence"), *rows])
    for ontology in loaded:
        if ontology.lacks:
            print(f"This copy of {ontology.name} lacks {ontology.lacks}.")


def summary(folder: Path, held: Summary) -> None:
    table(
        [
            ("Library", folder),
            ("Generation", held.generation),
            ("Papers", f"{held.papers:,}"),
            ("Lattice concepts", f"{held.lattice_concepts:,}"),
            ("Their topics", held.topics),
            ("Corrections", f"{held.corrections:,}"),
            ("Keyphrases", f"{held.keyphrases:,}"),
            ("Word vectors", f"{held.word_vectors:,}"),
            ("Trained on", f"{held.trained_on:,} papers"),
        ]
    )
    if held.ontologies:
        print()
        ontologies(held.ontologies)
    for advice in held.advice:
        print(advice, file=sys.stderr)
