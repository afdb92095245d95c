from statistics import median

import numpy as np
import pytest

from embeddings import pairs
from embeddings.pairs import NO_SCORE, ROOT_BITS, PairScores
from ontology.similarity import MEASURES, similarity


def test_a_pairs_score_is_the_median_of_the_measures(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(pairs, "SLICE", 7)
    random = np.random.default_rng(0)
    depth = 5
    depths = {str(root): depth + root % 3 for root in range(ROOT_BITS + 4)}

    def position() -> tuple[str, ...]:
        # Enough roots that some share a bit without sharing a path.
        return (str(random.integers(ROOT_BITS + 4)), *random.choice(["x", "y"], random.integers(depth)))

    named = [[position() for _ in range(random.integers(5))] for _ in range(50)]
    centres, targets = (
        random.integers(50, size=(9, 8), dtype=np.int32),
        random.integers(50, size=(9, 12), dtype=np.int32),
    )
    wanted = random.random((8, 12)) < 0.7

    scores = PairScores(named, depths).between(centres, targets, wanted)

    assert (scores != NO_SCORE).sum() > 30
    for (run, centre, target), score in np.ndenumerate(scores):
        a, b = named[centres[run, centre]], named[targets[run, target]]
        found = [s for measure in MEASURES if (s := similarity(measure, a, b, depths)) is not None]
        expected = median(found) if found and wanted[centre, target] else NO_SCORE
        assert float(score) == pytest.approx(expected, abs=1e-3)
