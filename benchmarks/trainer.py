"""Speed and quality of the MORE trainer against gensim's skip-gram.

    python -m benchmarks.trainer CORPUS.jsonl.xz... --mesh desc2024.xml.xz --ratings FOLDER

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

Words a second are the corpus's words, before subsampling, times the epochs, over the wall-clock time. The
trainer's clock covers the whole `train` call: tokenising, the vocabulary, the pair scores, importing
TensorFlow and compiling. gensim's covers only its epochs, on its fastest path (`corpus_file`), with the text
already tokenised and its vocabulary built. Neither covers reading the input files.

Quality is Spearman's correlation on the tuning sets, less any pair that a report set holds.
"""

import argparse
import csv
import json
import os
import platform
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from lxml import etree
from scipy.stats import spearmanr
from xopen import xopen

from corpus.text import STOP_WORDS, words
from embeddings.batches import NOISE_POWER
from embeddings.settings import Settings
from embeddings.training import FINAL_RATE, train
from embeddings.vectors import WordVectors
from ontology.similarity import Position, tree_position

TUNING_SETS = ("mayosrs", "ehr_rela", "bio_simlex", "umnsrs_relatedness_mod458")
REPORT_SETS = ("pedersen30_more", "umnsrs_similarity_mod449")

Rating = tuple[str, str, float]


def read_texts(paths: list[Path]) -> list[str]:
    texts: list[str] = []
    for path in paths:
        with xopen(path, encoding="utf-8") as lines:
            texts.extend(f"{paper.get('title', '')} {paper['text']}" for paper in map(json.loads, lines))
    return texts


def read_mesh(path: Path) -> tuple[dict[str, set[Position]], int]:
    """The positions of each one-word name, and the depth of MeSH."""
    named: dict[str, set[Position]] = defaultdict(set)
    depth = 0
    with xopen(path, "rb") as stream:
        for _, record in etree.iterparse(stream, tag="DescriptorRecord"):
            positions = {tree_position(number.text) for number in record.iterfind("TreeNumberList/*")}
            depth = max([depth, *map(len, positions)])
            for name in record.iterfind("ConceptList/Concept/TermList/Term/String"):
                if len(tokens := words(name.text)) == 1 and tokens[0] not in STOP_WORDS:
                    named[tokens[0]] |= positions
            record.clear()
    return named, depth


def read_tuning_sets(folder: Path) -> dict[str, list[Rating]]:
    def rows(name: str) -> list[dict[str, str]]:
        with (folder / f"{name}.tsv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def pair(row: dict[str, str]) -> frozenset[str]:
        return frozenset((row["term1"].lower(), row["term2"].lower()))

    reserved = {pair(row) for name in REPORT_SETS for row in rows(name)}
    return {
        name: [(r["term1"], r["term2"], float(r["score"])) for r in rows(name) if pair(r) not in reserved]
        for name in TUNING_SETS
    }


def quality(vectors: WordVectors, ratings: list[Rating]) -> tuple[float, int]:
    """Spearman's correlation, and the number of pairs that have vectors."""
    scored = [(cosine, rating) for a, b, rating in ratings if (cosine := vectors.similarity(a, b)) is not None]
    return float(spearmanr(scored).statistic) if len(scored) > 2 else float("nan"), len(scored)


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
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="+", help="JSON Lines files with title and text")
    parser.add_argument("--mesh", type=Path, required=True, help="MeSH descriptors as XML")
    parser.add_argument("--ratings", type=Path, help="the folder of rated pairs; without it, speed alone")
    parser.add_argument("--epochs", type=int, default=Settings.epochs)
    parser.add_argument("--learning-rate", type=float, default=Settings.learning_rate)
    parser.add_argument("--seed", type=int, default=Settings.seed)
    arguments = parser.parse_args()

    # No minimum of steps, which would give the trainer alone more epochs on a small corpus.
    settings = Settings(
        epochs=arguments.epochs, learning_rate=arguments.learning_rate, seed=arguments.seed, min_steps=0
    )
    texts = read_texts(arguments.corpus)
    named, depth = read_mesh(arguments.mesh)
    tuning = read_tuning_sets(arguments.ratings) if arguments.ratings else {}
    length = sum(len(words(text)) for text in texts)
    print(f"{len(texts):,} papers, {length:,} words; {os.cpu_count()} cores ({platform.machine()})")
    print(settings)

    def report(name: str, vectors: WordVectors, seconds: float) -> None:
        print(f"{name}: {seconds:.1f} s, {length * settings.epochs / seconds:,.0f} words/s", flush=True)
        results = {title: quality(vectors, ratings) for title, ratings in tuning.items()}
        for title, (correlation, pairs) in results.items():
            print(f"  {title:26} {correlation:6.3f} on {pairs} of {len(tuning[title])} pairs")
        if total := sum(pairs for _, pairs in results.values()):
            print(f"  {'mean, by pairs':26} {sum(r * pairs for r, pairs in results.values()) / total:6.3f}")

    start = time.perf_counter()
    ours = train(lambda: texts, lambda word: named.get(word, ()), depth, settings)
    our_seconds = time.perf_counter() - start
    if ours is None:
        parser.error("the corpus is too small to train on")
    report("MORE", ours, our_seconds)
    theirs, their_seconds = train_gensim(texts, settings)
    report("gensim", theirs, their_seconds)
    print(f"ratio: {their_seconds / our_seconds:.1f}x")


if __name__ == "__main__":
    main()
