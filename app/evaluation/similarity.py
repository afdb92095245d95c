"""Correlation of each measure with people's ratings, laid out as Tables 2 and 3 of the MORE paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import stats

from app.evaluation.ratings import RatedPairs
from corpus.progress import Progress
from embeddings.pairs import no_scores
from embeddings.training import train
from embeddings.vectors import WordVectors
from queries.similarity import DEFAULT_MEASURE, similarity, trained, wording
from queries.snapshot import Snapshot

COMBINED = "combined"  # as in the paper: the columns of ratings stacked, each pair counting once in each
MIN_PAIRS = 4  # Fisher's interval needs more than three
_SPEARMAN_VARIANCE = 1.06  # times Pearson's, after Fisher's transformation (Fieller, Hartley and Pearson, 1957)

Measure = Callable[[str, str], float | None]


@dataclass(frozen=True)
class Correlation:
    value: float
    low: float  # of the 95% confidence interval
    high: float
    p_value: float


@dataclass(frozen=True)
class Score:
    ratings: str
    measure: str
    pairs: int  # that are rated
    covered: int  # of those, that the measure scores; the correlations are over these
    pearson: Correlation | None  # None where too few are covered, or one side never varies
    spearman: Correlation | None


def measures(snapshot: Snapshot, skip_gram: WordVectors | None) -> dict[str, Measure]:
    """The rows of the paper's tables, and the default measure."""

    def baseline(a: str, b: str) -> float | None:
        return skip_gram.similarity(wording(snapshot, a), wording(snapshot, b)) if skip_gram else None

    return {
        name: baseline if name == "skip-gram" else partial(similarity, snapshot, measure=name)
        for name in ("lch", "wup", "nam", "skip-gram", "more", DEFAULT_MEASURE)
    }


def train_skip_gram(snapshot: Snapshot, progress: Progress) -> WordVectors | None:
    """The paper's baseline: the library's own settings and seed, without the ontologies' weights."""
    trained(snapshot)
    settings = replace(snapshot.model.training.settings, weighted=False)
    return train((paper.text for paper in snapshot.knowledge.papers), no_scores, settings, progress)


def score_pairs(rated: RatedPairs, named: dict[str, Measure]) -> list[Score]:
    found = {name: [measure(a, b) for a, b in rated.pairs] for name, measure in named.items()}
    scores = [_score(title, name, found[name], column) for title, column in rated.ratings.items() for name in named]
    if len(rated.ratings) > 1:
        stacked = [rating for column in rated.ratings.values() for rating in column]
        scores += [_score(COMBINED, name, found[name] * len(rated.ratings), stacked) for name in named]
    return scores


def _score(title: str, measure: str, found: Sequence[float | None], ratings: Sequence[float | None]) -> Score:
    rated = [(score, rating) for score, rating in zip(found, ratings, strict=True) if rating is not None]
    x, y = np.array([pair for pair in rated if pair[0] is not None], float).reshape(-1, 2).T
    if len(x) < MIN_PAIRS or not np.ptp(x) or not np.ptp(y):
        return Score(title, measure, len(rated), len(x), None, None)
    pearson, spearman = stats.pearsonr(x, y), stats.spearmanr(x, y)
    return Score(
        title,
        measure,
        len(rated),
        len(x),
        _correlation(pearson.statistic, pearson.pvalue, 1 / (len(x) - 3)),
        _correlation(spearman.statistic, spearman.pvalue, _SPEARMAN_VARIANCE / (len(x) - 3)),
    )


def _correlation(value: float, p_value: float, variance: float) -> Correlation:
    with np.errstate(divide="ignore"):  # a perfect correlation
        low, high = np.tanh(stats.norm.interval(0.95, scale=variance**0.5) + np.arctanh([value]))
    return Correlation(float(value), float(low), float(high), float(p_value))
