"""The relevance degree, rd: how much a text is about a topic that it mentions."""

import math
import operator
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Evidence:
    """How one text mentions one topic."""

    times: int
    in_title: bool  # or among the authors' keywords
    lateness: float  # where the first mention stands, from 0 to 1
    confidence: float
    organism: str = ""  # of a gene, if every mention is of another organism's


class Frequency(NamedTuple):
    """In how many papers of the corpus a topic stands, and in how many of their titles."""

    papers: int = 0
    titles: int = 0


class Signals(NamedTuple):
    constant: float
    in_title: float
    log_times: float
    lateness: float
    log_title_share: float  # high for what papers are written about, low for what they mention in passing
    log_topics: float  # each of many topics counts for less


# A logistic regression against NLM's headings, moved so that 0.6 is the threshold with the best F1.
# benchmarks/relevance.py fits it.
WEIGHTS = Signals(
    constant=2.73,
    in_title=0.33,
    log_times=0.69,
    lateness=-0.65,
    log_title_share=0.74,
    log_topics=-0.38,
)

_USUAL_TITLE_SHARE = 0.2  # assumed for a topic that the corpus has not shown
_PRIOR_PAPERS = 5
_DOUBTFUL = 0.5  # confidence


def signals(evidence: Evidence, frequency: Frequency, topics: int) -> Signals:
    title_share = (frequency.titles + _USUAL_TITLE_SHARE * _PRIOR_PAPERS) / (frequency.papers + _PRIOR_PAPERS)
    return Signals(
        1,
        evidence.in_title,
        math.log(evidence.times),
        evidence.lateness,
        math.log(title_share),
        math.log(topics),
    )


def relevance_degree(evidence: Evidence, frequency: Frequency, topics: int) -> float:
    """`topics` is how many the text has. A text is not about what it only implies."""
    degree = 1 / (1 + math.exp(-sum(map(operator.mul, WEIGHTS, signals(evidence, frequency, topics)))))
    return round(degree if evidence.confidence >= _DOUBTFUL else degree * evidence.confidence, 3)
