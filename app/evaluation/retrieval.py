"""Scoring the search methods against relevance judgements."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import BinaryIO

import numpy as np

from app.evaluation.judgements import Judged
from queries.bm25 import Scores
from queries.hits import find
from queries.request import Method, SearchRequest
from queries.snapshot import Snapshot

DEPTH = 1000  # of a run, as at TREC
CURVE_POINTS = 50

Run = list[tuple[str, float]]  # papers and their scores, best first


@dataclass(frozen=True)
class Point:
    threshold: float
    precision: float
    recall: float


@dataclass(frozen=True)
class Quality:
    method: str
    questions: int
    answered: int
    ndcg_10: float
    map: float
    recall_100: float
    recall_1000: float
    curve: list[Point]


class Runner:
    """Ranks all that matches, past the cut-off for hits, and calls the papers as their files did."""

    def __init__(self, snapshot: Snapshot, judged: Sequence[Judged]) -> None:
        self._snapshot = snapshot
        wanted = {id_ for question in judged for id_ in question.grades}
        # A collection may hold one abstract twice. Each of its ids then takes a rank.
        self._names = [
            [id_ for id_ in (*paper.source_ids, paper.id) if id_ in wanted] or [(*paper.source_ids, paper.id)[0]]
            for paper in snapshot.knowledge.papers
        ]
        self.absent = wanted.difference(*self._names)
        self.present = len(wanted) - len(self.absent)

    def run(self, question: str, method: Method) -> Run:
        request = SearchRequest.parse({"q": question, "method": method, "syntax": "question"})
        return self.ranked(find(self._snapshot, request).scores)

    def ranked(self, scores: Scores, depth: int = DEPTH) -> Run:
        order = np.lexsort((-self._snapshot.attributes.years, -scores))[: min(depth, np.count_nonzero(scores))]
        return [(id_, float(scores[number])) for number in order.tolist() for id_ in self._names[number]][:depth]


def quality(method: str, judged: Sequence[Judged], runs: Sequence[Run]) -> Quality:
    """A question without an answer scores 0."""
    ranked = [([id_ for id_, _ in run], question.grades) for run, question in zip(runs, judged, strict=True)]
    return Quality(
        method,
        len(judged),
        sum(map(bool, runs)),
        fmean(ndcg(papers[:10], grades) for papers, grades in ranked),
        fmean(average_precision(papers, grades) for papers, grades in ranked),
        fmean(recall(papers[:100], grades) for papers, grades in ranked),
        fmean(recall(papers, grades) for papers, grades in ranked),
        curve(judged, runs),
    )


def ndcg(papers: Sequence[str], grades: Mapping[str, int], depth: int = 10) -> float:
    def gain(found: list[int]) -> float:
        return float(sum(max(grade, 0) / np.log2(rank + 2) for rank, grade in enumerate(found[:depth])))

    return gain([grades.get(paper, 0) for paper in papers]) / gain(sorted(grades.values(), reverse=True))


def average_precision(papers: Sequence[str], grades: Mapping[str, int]) -> float:
    ranks = [rank for rank, paper in enumerate(papers, 1) if grades.get(paper, 0) > 0]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / _relevant(grades)


def recall(papers: Sequence[str], grades: Mapping[str, int]) -> float:
    return sum(grades.get(paper, 0) > 0 for paper in papers) / _relevant(grades)


def curve(judged: Sequence[Judged], runs: Sequence[Run]) -> list[Point]:
    """De Maio et al., Eq. 8 and 9: precision and recall over all questions' answers together, as a threshold falls.

    The threshold is a share of each question's best score.
    """
    pairs = zip(runs, judged, strict=True)
    answers = [(score / run[0][1], question.grades.get(id_, 0) > 0) for run, question in pairs for id_, score in run]
    shares, is_relevant = np.reshape(answers, (-1, 2)).T
    relevant = sum(_relevant(question.grades) for question in judged)
    points = []
    for threshold in np.linspace(1, 0, CURVE_POINTS + 1).round(3).tolist() if answers else ():
        retrieved = is_relevant[shares >= threshold]
        points.append(Point(threshold, float(retrieved.mean()), float(retrieved.sum() / relevant)))
    return points


def run_lines(method: str, judged: Sequence[Judged], runs: Sequence[Run]) -> Iterator[str]:
    """TREC's format. Its tools sort by score and break ties in their own way, so the score here is by rank."""
    for question, run in zip(judged, runs, strict=True):
        for rank, (id_, _) in enumerate(run, 1):
            yield f"{question.id} Q0 {id_} {rank} {DEPTH + 1 - rank} {method}\n"


def plot(qualities: Sequence[Quality], file: BinaryIO, format_: str) -> None:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(6, 4.5), layout="constrained").subplots()
    for each in qualities:
        axes.plot([p.recall for p in each.curve], [p.precision for p in each.curve], marker=".", label=each.method)
    axes.set(
        xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02), title="Micro-averaged over the questions"
    )
    axes.grid(alpha=0.3)
    axes.legend()
    axes.figure.savefig(file, format=format_, dpi=150)  # type: ignore[union-attr]


def _relevant(grades: Mapping[str, int]) -> int:
    return sum(grade > 0 for grade in grades.values())
