"""Does MORE's weighting help? MORE against plain skip-gram, with equal settings, over three seeds.

    python -m benchmarks.weighting CORPUS... --library DIR --ratings FOLDER [--settings paper] [--epochs N]

The library gives the ontologies. Both get the same seed, so the same start, order and noise words: the weights are the
only difference.

The paper's rate is so low that it needs its 150 epochs. With fewer, the rate is raised in proportion, and the
negatives, whose number the paper does not give, fall to the default: at such a rate a hundred drown the signal.
"""

import tempfile
from dataclasses import replace
from statistics import mean, stdev

from benchmarks.vectors import TuningSets, read_training_input, training_parser
from embeddings.encoding import encode
from embeddings.pairs import no_scores
from embeddings.settings import DEFAULT, NAMED, PAPER
from embeddings.training import fit

SEEDS = (0, 1, 2)


def main() -> None:
    parser = training_parser(__doc__)
    parser.add_argument("--settings", choices=NAMED, default="default")
    arguments = parser.parse_args()
    settings = NAMED[arguments.settings]
    if epochs := arguments.epochs:
        if settings is PAPER and epochs < PAPER.epochs:
            rate = PAPER.learning_rate * PAPER.epochs / epochs
            settings = replace(PAPER, learning_rate=rate, negatives=DEFAULT.negatives)
        settings = replace(settings, epochs=epochs, min_steps=0)
    texts, pair_scores = read_training_input(arguments)
    tuning = TuningSets(arguments.ratings)

    with tempfile.TemporaryFile() as file:
        corpus = encode(texts, file, settings.min_count)
        print(f"{len(texts):,} papers, {corpus.length:,} words; {settings}")
        methods = {"skip-gram": no_scores(corpus.vocabulary), "MORE": pair_scores(corpus.vocabulary)}
        results: dict[str, list[float]] = {name: [] for name in methods}
        for seed in SEEDS:
            for name, pairs in methods.items():
                vectors = fit(corpus, pairs, replace(settings, seed=seed))
                results[name].append(tuning.report(f"{name}, seed {seed}", vectors.similarity))
    results["gain"] = [more - plain for more, plain in zip(results["MORE"], results["skip-gram"], strict=True)]
    for name, values in results.items():
        print(f"{name}: mean {mean(values):.4f}, standard deviation {stdev(values):.4f}")


if __name__ == "__main__":
    main()
