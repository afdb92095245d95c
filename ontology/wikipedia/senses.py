"""Which article an anchor means, after Milne and Witten: commonness, weighed against relatedness to the context."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

MIN_COMMONNESS = 0.02  # rarer senses are mostly slips, and a common word has hundreds of them
UNAMBIGUOUS = 0.9  # in a large wiki hardly any anchor has only one sense
MAX_CONTEXT = 20  # articles; the work grows with the square
# Milne and Witten train a classifier to weigh the two. This one weight stands in for it: the best of 0, 1, 3, 5
# and 10 on the tuning folds of benchmarks/wikipedia.py. A whole Wikipedia may bear a higher one.
RELATEDNESS_WEIGHT = 3

Relatedness = Callable[[int, int], float]


@dataclass(frozen=True)
class Anchor:
    link_probability: float
    commonness: dict[int, float]  # of each article that it may mean, the commonest first


def link_probability(linked: int, seen: int) -> float:
    """The share of the articles with a phrase that link it, with one more that does not: one link proves little."""
    return linked / (max(linked, seen) + 1)


def commonness(links: Mapping[int, int]) -> dict[int, float]:
    """The share of an anchor's links that lead to each article, the commonest first."""
    total = sum(links.values())
    ranked = sorted(links, key=lambda article: (-links[article], article))
    floor = min(MIN_COMMONNESS * total, links[ranked[0]])
    return {article: links[article] / total for article in ranked if links[article] >= floor}


def context_of(anchors: Iterable[Anchor], relatedness: Relatedness) -> dict[int, float]:
    """The articles of the unambiguous anchors, weighted by link probability and by relatedness to each other."""
    sure: dict[int, float] = {}
    for anchor in sorted(anchors, key=lambda anchor: -anchor.link_probability):
        article, share = next(iter(anchor.commonness.items()))
        if share >= UNAMBIGUOUS and len(sure) < MAX_CONTEXT:
            sure.setdefault(article, anchor.link_probability)
    return {a: (probability + fmean(relatedness(a, b) for b in sure)) / 2 for a, probability in sure.items()}


def best_sense(anchor: Anchor, context: Mapping[int, float], relatedness: Relatedness) -> tuple[int, float]:
    """The article, and its share of the senses' scores."""
    scores = dict(anchor.commonness)
    if context and len(scores) > 1:
        for article in scores:
            fit = fmean([relatedness(article, other) for other in context], list(context.values()))
            scores[article] *= math.exp(RELATEDNESS_WEIGHT * fit)
    best = max(scores, key=scores.__getitem__)
    return best, scores[best] / sum(scores.values())
