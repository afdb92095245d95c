"""nDCG@10 of each search method on a BEIR collection.

uv run litlattice -L LIBRARY ontology add starter
uv run litlattice -L LIBRARY add COLLECTION/corpus.jsonl.gz
uv run python -m benchmarks.retrieval LIBRARY COLLECTION SPLIT
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import get_args

import numpy as np
from xopen import xopen

from app.library import Library
from app.snapshots import open_snapshot
from queries.request import Method, SearchRequest
from queries.search import search

DEPTH = 10


def judged_questions(collection, split):
    """Each question with the grades of its relevant papers."""
    grades = defaultdict(dict)
    with xopen(next((collection / "qrels").glob(f"{split}.tsv*"))) as rows:
        for question, paper, grade in (row.split() for row in list(rows)[1:]):
            grades[question][paper] = int(grade)
    with xopen(collection / "queries.jsonl") as lines:
        return [(row["text"], grades[row["_id"]]) for row in map(json.loads, lines) if row["_id"] in grades]


def ndcg(ranked, grades):
    def gain(found):
        return sum(grade / np.log2(rank + 2) for rank, grade in enumerate(found[:DEPTH]))

    return gain([grades.get(paper, 0) for paper in ranked]) / gain(sorted(grades.values(), reverse=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("collection", type=Path)
    parser.add_argument("split")
    arguments = parser.parse_args()
    snapshot = open_snapshot(Library(arguments.library))
    questions = judged_questions(arguments.collection, arguments.split)
    for method in get_args(Method):
        answers = [search(snapshot, SearchRequest(text, method, "question", limit=DEPTH)) for text, _ in questions]
        rankings = [[id_ for result in answer.results for id_ in result.source_ids] for answer in answers]
        quality = np.mean([ndcg(ranked, grades) for ranked, (_, grades) in zip(rankings, questions, strict=True)])
        print(
            f"{method:7} nDCG@10 {quality:.3f}; answers {np.mean([bool(r) for r in rankings]):.0%} of {len(questions)}"
        )


if __name__ == "__main__":
    main()
