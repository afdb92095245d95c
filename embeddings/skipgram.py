"""MORE's loss and its gradients as batched matrix products, compiled by XLA. Importing this is slow."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from embeddings.batches import NO_PAPER, RUN, RUNS_PER_STEP, SHARED_NEGATIVES, Batch, window_band
from embeddings.pairs import NO_SCORE
from embeddings.settings import Settings

# TensorFlow reads these as it starts; the user's own values win. A step's matrices fit one core's cache, and
# sharing them between two cores was slower than leaving the second to prepare batches.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # or it takes all of a shared GPU's memory

import tensorflow as tf

Tensor = Any  # TensorFlow ships no types

# A step adds up the updates of all its pairs, which overshoots for a word that is in very many of them.
# So a word's rate is cut until rate x weight of its pairs is at most this. On PubMed abstracts, 1 and 2 did
# about equally well, and 6 diverged.
MAX_PULL = 1.5


def pair_weights(papers: Tensor, settings: Settings) -> Tensor:
    """How many times skip-gram counts each (run, centre, target), in expectation."""
    own = papers[:, settings.window : -settings.window, None]
    # Padding, since XLA compiles the joining of two weight tensors to a loop that slows a step by an eighth.
    noise_columns = ((0, 0), (0, SHARED_NEGATIVES))
    together = (own == tf.pad(papers, noise_columns)[:, None, :]) & (own != NO_PAPER)
    positive = tf.where(together, np.pad(window_band(settings.window), noise_columns), 0.0)
    # The shared noise words stand in for the negatives of each of a centre's pairs.
    is_noise = (np.arange(positive.shape[2]) >= papers.shape[1]).astype(np.float32)
    return positive + tf.reduce_sum(positive, axis=2, keepdims=True) * (
        is_noise * settings.negatives / SHARED_NEGATIVES
    )


def more_weights(scores: Tensor, labels: Tensor) -> Tensor:
    """The factors of the paper's L_POS* and L_NEG*."""
    return tf.where(scores == NO_SCORE, 1.0, tf.where(labels, (1 + scores) / 2, 1 - scores / 2))


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The paper's L_POS where the label is true, and its L_NEG elsewhere."""
    return tf.nn.softplus(tf.where(labels, -logits, logits))


def damping(words: Tensor, weights: Tensor, rate: Tensor, vocabulary: int) -> Tensor:
    """The share of the rate that each of a step's words gets, given the weight of its pairs at each place."""
    load = tf.gather(tf.math.unsorted_segment_sum(weights, words, vocabulary), words)
    return 1 / tf.maximum(rate * load / MAX_PULL, 1.0)


class SkipGram:
    """The two tables of vectors, on whichever device TensorFlow prefers, and gradient descent on them."""

    def __init__(self, words: int, settings: Settings) -> None:
        self._settings = settings
        # As in word2vec: small random inputs and zero outputs.
        start = np.random.default_rng(settings.seed).random((words, settings.dimensions), dtype=np.float32)
        self.inputs = tf.Variable((2 * start - 1) / settings.dimensions)
        self.outputs = tf.Variable(tf.zeros_like(self.inputs))
        self._compiled = tf.function(self._steps, jit_compile=True, autograph=False)

    def vectors(self) -> NDArray[np.float32]:
        return np.asarray(self.inputs.numpy())

    def learn(self, batch: Batch, rate: float) -> float:
        """Take the batch's steps. Returns the mean loss of a pair, which is log 2 untrained."""
        arrays = (batch.targets, batch.papers, batch.scores)
        by_step = (array.reshape(-1, RUNS_PER_STEP, *array.shape[1:]) for array in arrays)
        return float(self._compiled(*by_step, tf.constant(rate, tf.float32)))

    def _steps(self, targets: Tensor, papers: Tensor, scores: Tensor, rate: Tensor) -> Tensor:
        def body(i: Tensor, totals: Tensor) -> tuple[Tensor, Tensor]:
            return i + 1, totals + self._step(targets[i], papers[i], scores[i], rate)

        _, totals = tf.while_loop(lambda i, _: i < targets.shape[0], body, (0, tf.zeros(2)))
        return tf.math.divide_no_nan(totals[0], totals[1])

    def _step(self, targets: Tensor, papers: Tensor, scores: Tensor, rate: Tensor) -> Tensor:
        centres = targets[:, self._settings.window : self._settings.window + RUN]
        labels = np.arange(targets.shape[1]) < papers.shape[1]
        weights = pair_weights(papers, self._settings) * more_weights(tf.cast(scores, tf.float32), labels)
        inputs, outputs = tf.gather(self.inputs, centres), tf.gather(self.outputs, targets)
        logits = tf.matmul(inputs, outputs, transpose_b=True)

        # The step against the loss's gradient by the logits: cheaper to scale here than in the vectors.
        pulls = rate * weights * (labels.astype(np.float32) - tf.sigmoid(logits))
        words = self.inputs.shape[0]
        on_inputs = pulls * damping(centres, tf.reduce_sum(weights, axis=2), rate, words)[:, :, None]
        on_outputs = pulls * damping(targets, tf.reduce_sum(weights, axis=1), rate, words)[:, None, :]
        self.inputs.scatter_add(tf.IndexedSlices(tf.matmul(on_inputs, outputs), centres))
        self.outputs.scatter_add(tf.IndexedSlices(tf.matmul(on_outputs, inputs, transpose_a=True), targets))

        # One run of each step is sample enough to watch the loss.
        loss = tf.reduce_sum(weights[0] * cross_entropy(logits[0], labels))
        return tf.stack([loss, tf.reduce_sum(weights[0])])
