"""Times the strategy index, and published strategies on it.

python -m benchmarks.strategies LIBRARY strategies/pubmed.jsonl
"""

import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from app.library import Library
from app.snapshots import open_snapshot
from queries.strategy import StrategyIndex, run


def main(library: Path, strategies: Path) -> None:
    snapshot = open_snapshot(Library(library))
    papers = list(snapshot.knowledge.papers)
    sources = snapshot.concepts, snapshot.vocabulary, snapshot.concept_index
    rows = list(map(json.loads, strategies.read_text(encoding="utf-8").splitlines()))
    with TemporaryDirectory() as scratch:
        folder, start = Path(scratch, "index"), perf_counter()
        StrategyIndex.write(folder, papers)
        seconds, size = perf_counter() - start, sum(file.stat().st_size for file in folder.rglob("*"))
        print(f"Indexing {len(papers):,} papers: {seconds:.1f} s, {size / 1e6:.0f} MB")
        index = StrategyIndex(folder)
        for turn in ("First run", "Second run"):
            times = []
            for row in rows:
                start = perf_counter()
                run(row["query"], index, *sources)
                times.append(1000 * (perf_counter() - start))
            print(f"{turn} of {len(rows)} strategies: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
