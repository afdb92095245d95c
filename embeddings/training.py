"""From papers to MORE's word vectors."""

import math
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from corpus.errors import LitLatticeError
from corpus.progress import SILENT, Progress
from embeddings.batches import RUNS_PER_STEP, Batch, Batches
from embeddings.encoding import encode
from embeddings.pairs import PairScores
from embeddings.settings import Settings
from embeddings.vectors import Floats, WordVectors
from ontology.similarity import Position

# About a hundred abstracts. In less text, hardly any word but the function words recurs enough to learn.
MIN_WORDS = 20_000

FINAL_RATE = 1e-4  # as a share of the first, as in word2vec

# A pair's loss starts at log 2 and falls. Several times that is worse than any useful model.
DIVERGED_LOSS = 4 * math.log(2)


def train(
    texts: Callable[[], Iterable[str]],
    positions: Callable[[str], Collection[Position]],
    depth: int,
    settings: Settings,
    progress: Progress = SILENT,
) -> WordVectors | None:
    """Train on one text per paper, or return None if there is too little text.

    `positions` gives the places of the concepts that a word names, in an ontology that is `depth` nodes
    deep. Where it gives none, this is plain skip-gram. Both functions are called on the caller's thread.
    """
    with tempfile.TemporaryFile() as file:
        corpus = encode(progress.track(texts(), "Counting words"), file, settings.min_count)
        if corpus.length < MIN_WORDS or len(corpus.vocabulary) < 2:
            return None
        named = [positions(word) for word in progress.track(corpus.vocabulary, "Placing words in MeSH")]
        batches = Batches(corpus, PairScores(named, depth), settings)
        matrix = _fit(batches, len(corpus.vocabulary), settings, progress)
    return WordVectors(corpus.vocabulary, matrix)


def _fit(batches: Batches, words: int, settings: Settings, progress: Progress) -> Floats:
    with progress.stage("Training word vectors", batches.steps) as advance:
        from embeddings.skipgram import SkipGram  # TensorFlow takes seconds to import

        model = SkipGram(words, settings)
        done, losses = 0, []
        for batch in _one_ahead(iter(batches)):
            steps = len(batch.targets) // RUNS_PER_STEP
            rate = settings.learning_rate * max(1 - (done + steps / 2) / batches.steps, FINAL_RATE)
            losses.append(model.learn(batch, rate))
            if not losses[-1] < DIVERGED_LOSS:  # true of NaN too
                raise _diverged(settings)
            advance(min(steps, max(batches.steps - done, 0)))
            done += steps
        advance(max(batches.steps - done, 0))
    matrix = model.vectors()
    if not np.isfinite(matrix).all():
        raise _diverged(settings)
    progress.note(
        f"Trained {words:,} word vectors in {batches.epochs} epochs; "
        f"the loss went from {losses[0]:.3f} to {losses[-1]:.3f}."
    )
    return matrix


def _one_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Prepare the next batch while this one trains."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch


def _diverged(settings: Settings) -> LitLatticeError:
    return LitLatticeError(
        f"Training the word vectors diverged at a learning rate of {settings.learning_rate:g}, and its "
        "result was discarded. Train again with a lower rate or another seed."
    )
