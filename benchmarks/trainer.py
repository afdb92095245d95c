"""Speed and quality of the MORE trainer against gensim's skip-gram.

    python -m benchmarks.trainer CORPUS... --library DIR --ratings FOLDER

The library gives the ontologies; its own papers are not used.

Both get the same tokens, dimensions, window, minimum count, subsampling, noise distribution, negatives per
pair, learning rate with linear decay, and epochs, and may use every core. Where the algorithms differ:

- gensim shrinks each window at random. The trainer takes every pair of the full window, weighted by its
  chance of being in the shrunk one.
- gensim draws fresh negatives for each pair. The trainer draws SHARED_NEGATIVES for each run of RUN words,
  and weights them to count as that many per pair. So the expected loss is the same, but gensim sees more
  different noise words.
- gensim updates after each pair. The trainer adds up a step's updates, and damps words that fill a step.
- gensim trains on every core. The trainer takes its steps on one, and prepares batches on another.
- Only the trainer computes and applies MORE's weights.

Words a second are the corpus's words, before subsampling, times the epochs, over the wall-clock time. gensim's
clock covers only its epochs, on its fastest path (`corpus_file`), with the text already tokenised and its vocabulary
built. The trainer has two: one for its epochs, with importing TensorFlow and compiling, and one that also covers
tokenising, the vocabulary and finding the words in the ontologies. None covers reading the input files.

Quality is that of the measure `more` on the tuning sets.
"""

import os
import platform
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.vectors import TuningSets, read_training_input, training_parser
from corpus.text import words
from embeddings.batches import NOISE_POWER
from embeddings.encoding import encode
from embeddings.settings import DEFAULT, Settings
from embeddings.training import FINAL_RATE, fit
from embeddings.vectors import WordVectors


def train_gensim(texts: list[str], settings: Settings) -> tuple[WordVectors, float]:
    """gensim's vectors, and the seconds that its epochs took."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=1,
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        sample=settings.subsampling,
        negative=settings.negatives,
        ns_exponent=NOISE_POWER,
        alpha=settings.learning_rate,
        min_alpha=settings.learning_rate * FINAL_RATE,
        seed=settings.seed,
        workers=os.cpu_count(),
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokens.txt")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(words(text)) + "\n" for text in texts)
        model.build_vocab(corpus_file=str(path))
        start = time.perf_counter()
        model.train(corpus_file=str(path), total_words=model.corpus_total_words, epochs=settings.epochs)
        seconds = time.perf_counter() - start
    return WordVectors(model.wv.index_to_key, model.wv.vectors), seconds


def main() -> None:
    arguments = training_parser(__doc__).parse_args()
    # No minimum of steps, which would give the trainer alone more epochs on a small corpus.
    settings = replace(DEFAULT, epochs=arguments.epochs or DEFAULT.epochs, min_steps=0)
    texts, pair_scores = read_training_input(arguments)
    tuning = TuningSets(arguments.ratings)
    length = sum(len(words(text)) for text in texts)
    print(f"{len(texts):,} papers, {length:,} words; {os.cpu_count()} cores ({platform.machine()})")
    print(settings)

    def report(name: str, vectors: WordVectors, seconds: float) -> None:
        print(f"{name}: {seconds:.1f} s, {length * settings.epochs / seconds:,.0f} words/s")
        tuning.report(name, vectors.similarity)

    start = time.perf_counter()
    with tempfile.TemporaryFile() as file:
        corpus = encode(texts, file, settings.min_count)
        pairs = pair_scores(corpus.vocabulary)
        preparing = time.perf_counter() - start
        ours = fit(corpus, pairs, settings)
    our_seconds = time.perf_counter() - start - preparing
    report("MORE", ours, our_seconds)
    theirs, their_seconds = train_gensim(texts, settings)
    report("gensim", theirs, their_seconds)
    whole = their_seconds / (our_seconds + preparing)
    print(f"ratio: {their_seconds / our_seconds:.2f}x; with the trainer's {preparing:.1f} s of preparing, {whole:.2f}x")


if __name__ == "__main__":
    main()
