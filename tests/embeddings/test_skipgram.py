import io
from collections import Counter
from statistics import median

import numpy as np
import pytest

from embeddings import batches, encoding
from embeddings.batches import RUN, SHARED_NEGATIVES, Batches
from embeddings.encoding import encode
from embeddings.pairs import PairScores, no_scores
from embeddings.settings import Settings
from ontology.similarity import MEASURES, similarity, tree_position


def window_pairs(papers: list[list[str]], window: int) -> list[tuple[str, str, float]]:
    """Each pair, with its chance of lying in a window whose width is drawn from 1 to `window`."""
    return [
        (centre, context, sum(abs(i - j) <= width for width in range(1, window + 1)) / window)
        for paper in papers
        for i, centre in enumerate(paper)
        for j, context in enumerate(paper)
        if 0 < abs(i - j) <= window
    ]


@pytest.mark.parametrize("window", [1, 10, RUN + 3])
def test_the_pairs_trained_are_exactly_the_window_pairs(window: int, monkeypatch: pytest.MonkeyPatch) -> None:
    from embeddings.skipgram import pair_weights

    # Small, so that the papers meet the edges of runs, blocks and batches.
    monkeypatch.setattr(encoding, "BLOCK_WORDS", 100)
    monkeypatch.setattr(batches, "RUNS_PER_STEP", 3)
    monkeypatch.setattr(batches, "STEPS_PER_BATCH", 2)
    lengths = [0, 1, 2, RUN - 1, RUN, RUN + 1, 350, 0, 5, 5, 70, 3, 120, 1]
    papers = [[f"p{paper}w{i}" for i in range(length)] for paper, length in enumerate(lengths)]
    settings = Settings(window=window, subsampling=0, epochs=2, min_steps=0)
    corpus = encode(map(" ".join, papers), io.BytesIO(), min_count=1)

    trained: Counter[tuple[str, str]] = Counter()
    for batch in Batches(corpus, no_scores(corpus.vocabulary), settings):
        weights = pair_weights(batch.papers, settings).numpy()[:, :, :-SHARED_NEGATIVES]
        for run, centre, target in np.argwhere(weights):
            a, b = batch.targets[run, [centre + window, target]]
            trained[corpus.vocabulary[a], corpus.vocabulary[b]] += weights[run, centre, target]

    expected = {(a, b): chance * settings.epochs for a, b, chance in window_pairs(papers, window)}
    assert trained == pytest.approx(expected)


def test_a_step_follows_the_gradient_of_the_papers_loss(monkeypatch: pytest.MonkeyPatch) -> None:
    from embeddings.skipgram import SkipGram, tf

    monkeypatch.setattr(batches, "RUNS_PER_STEP", 2)
    monkeypatch.setattr("embeddings.skipgram.RUNS_PER_STEP", 2)
    tree_numbers = {"a": ["C01.1.2"], "b": ["C01.1.3", "D02"], "c": ["C04"], "d": ["D02.5"], "e": [], "f": []}
    named = {word: [tree_position(number) for number in numbers] for word, numbers in tree_numbers.items()}
    depth, rate = {"C": 5, "D": 5}, 1e-3  # a rate too low for any damping
    random = np.random.default_rng(0)
    papers = [list(random.choice(list(named), length)) for length in (RUN + 2, 4)]
    settings = Settings(dimensions=4, window=2, subsampling=0, epochs=1, min_steps=0)
    corpus = encode(map(" ".join, papers), io.BytesIO(), min_count=1)
    [batch] = Batches(corpus, PairScores([named[word] for word in corpus.vocabulary], depth), settings)
    start = random.normal(size=(2, len(corpus.vocabulary), settings.dimensions)).astype(np.float32)
    inputs, outputs = tf.Variable(start[0]), tf.Variable(start[1])

    def sim(a: str, b: str) -> float | None:
        scores = [s for m in MEASURES if (s := similarity(m, named[a], named[b], depth)) is not None]
        return median(scores) if scores else None

    # Where each centre stands in the corpus decides whose noise words it shares.
    first_run = 0 if batch.papers[0, 0] < 0 else 1
    noise = batch.targets[[first_run, 1 - first_run], -SHARED_NEGATIVES:]
    with tf.GradientTape() as tape:
        chance = tf.sigmoid(tf.matmul(inputs, outputs, transpose_b=True))
        sigmoid = {
            (a, b): chance[i, j] for i, a in enumerate(corpus.vocabulary) for j, b in enumerate(corpus.vocabulary)
        }
        loss = 0.0
        places = [
            [f"{word} {start + i}" for i, word in enumerate(paper)]
            for start, paper in zip((0, len(papers[0])), papers, strict=True)
        ]
        for centre, context, share in window_pairs(places, settings.window):
            (word, place), other = centre.split(), context.split()[0]
            s = sim(word, other)
            loss += share * (1 if s is None else (1 + s) / 2) * -tf.math.log(sigmoid[word, other])
            for negative in (corpus.vocabulary[number] for number in noise[int(place) // RUN]):
                s = sim(word, negative)
                weight = share * settings.negatives / SHARED_NEGATIVES * (1 if s is None else 1 - s / 2)
                loss += weight * -tf.math.log(1 - sigmoid[word, negative])

    model = SkipGram(len(corpus.vocabulary), settings)
    model.inputs.assign(start[0])
    model.outputs.assign(start[1])
    model.learn(batch, rate)
    taken = (start - np.stack([model.inputs, model.outputs])) / rate
    # The tolerance allows for scores in half precision.
    np.testing.assert_allclose(taken, np.stack(tape.gradient(loss, [inputs, outputs])), atol=0.01)
