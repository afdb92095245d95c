"""Cuts the corpus into the fixed shapes that the compiled trainer takes.

A *run* is RUN consecutive words, its *centres*. Its *targets* are those words with a window's width more on
each side, so that no pair is lost at its edges, followed by the noise words that its centres share. All the
logits of a run are then one matrix product, of which a band and the last columns count.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from embeddings.encoding import EncodedCorpus, Numbers
from embeddings.pairs import PairScores
from embeddings.settings import Settings

# Measured on PubMed abstracts. Longer runs waste products outside the band. Quality rises with the shared
# negatives (4 diverged), and 32 cost a sixth more time than 12. Steps of 512 to 2,048 words did equally well.
RUN = 16
SHARED_NEGATIVES = 32
RUNS_PER_STEP = 64
STEPS_PER_BATCH = 64  # enough to hide the cost of a call into TensorFlow

NOISE_POWER = 0.75  # word2vec draws noise words by this power of their frequency
NO_PAPER = -1  # the paper of padding


@dataclass(frozen=True)
class Batch:
    """The runs of one compiled call, a row each. They fill whole steps; only the last batch is short."""

    targets: Numbers
    papers: Numbers  # of the targets that are not noise
    scores: NDArray[np.float16]  # by run, centre and target


def window_band(window: int) -> NDArray[np.float32]:
    """By centre and context, the chance that word2vec's randomly shrunk window holds the pair."""
    distance = np.abs(np.arange(RUN + 2 * window) - window - np.arange(RUN)[:, None])
    return np.where(distance > 0, np.maximum(window + 1 - distance, 0) / window, 0).astype(np.float32)


def keep_chances(counts: NDArray[np.int64], threshold: float) -> NDArray[np.float64]:
    """word2vec's subsampling of frequent words."""
    if not threshold:
        return np.ones(len(counts))
    ratio = threshold * counts.sum() / counts
    chances: NDArray[np.float64] = np.minimum(np.sqrt(ratio) + ratio, 1)
    return chances


class Batches:
    """All the epochs of a training, in an order that the seed fixes."""

    def __init__(self, corpus: EncodedCorpus, pairs: PairScores, settings: Settings) -> None:
        self._corpus, self._pairs, self._window = corpus, pairs, settings.window
        self._random = np.random.default_rng(settings.seed)
        self._keep = keep_chances(corpus.counts, settings.subsampling)
        noise = np.cumsum(corpus.counts**NOISE_POWER)
        self._noise = noise / noise[-1]
        self._wanted = np.pad(window_band(self._window) > 0, ((0, 0), (0, SHARED_NEGATIVES)), constant_values=1)

        steps_per_epoch = float(self._keep @ corpus.counts) / (RUN * RUNS_PER_STEP)
        self.epochs = max(settings.epochs, math.ceil(settings.min_steps / steps_per_epoch))
        self.steps = math.ceil(self.epochs * steps_per_epoch)  # close, not exact: subsampling is random

    def __iter__(self) -> Iterator[Batch]:
        size = RUNS_PER_STEP * STEPS_PER_BATCH
        pending: list[Numbers] = []
        for runs in self._runs():
            pending.append(runs)
            while sum(map(len, pending)) >= size:
                mixed = self._random.permutation(np.concatenate(pending))
                pending = [mixed[size:]]
                yield self._batch(mixed[:size])
        if sum(map(len, pending)):
            yield self._batch(self._random.permutation(np.concatenate(pending)))

    def _runs(self) -> Iterator[Numbers]:
        """For each block, its runs with their margins, indexed by run, (word, paper) and place."""
        for _ in range(self.epochs):
            for words, papers in self._corpus.blocks(self._random):
                kept = self._random.random(len(words)) < self._keep[words]
                if length := int(kept.sum()):
                    padded = _padding(math.ceil(length / RUN) * RUN + 2 * self._window)
                    padded[:, self._window : self._window + length] = words[kept], papers[kept]
                    yield sliding_window_view(padded, RUN + 2 * self._window, axis=1)[:, ::RUN].swapaxes(0, 1)

    def _batch(self, runs: Numbers) -> Batch:
        filler = np.tile(_padding(runs.shape[2]), (-len(runs) % RUNS_PER_STEP, 1, 1))
        contexts, papers = np.concatenate([runs, filler]).swapaxes(0, 1)
        noise = np.searchsorted(self._noise, self._random.random((len(contexts), SHARED_NEGATIVES)))
        targets = np.hstack([contexts, noise], dtype=np.int32)
        centres = contexts[:, self._window : -self._window]
        return Batch(targets, papers, self._pairs.between(centres, targets, self._wanted))


def _padding(length: int) -> Numbers:
    """Words and papers that make no pair."""
    return np.stack([np.zeros(length), np.full(length, NO_PAPER)]).astype(np.int32)
