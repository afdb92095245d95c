"""What each part of the default measure adds on the tuning sets, and what retrofitting and blends would.

python -m benchmarks.similarity --library DIR --ratings FOLDER
"""

from dataclasses import replace
from functools import cache, partial

from app.snapshots import open_snapshot
from benchmarks.vectors import TuningSets, library_parser
from embeddings.terms import BEST, Recipe, TermVectors
from embeddings.vectors import cosine
from ontology.similarity import MEASURES
from queries.similarity import DEFAULT_MEASURE, similarity

RECIPES = {
    "without whitening": replace(BEST, whitening=0),
    "with equal weights for words": replace(BEST, common=1000),
    "without definitions": replace(BEST, definition=0),
    "with concepts only for unseen words": replace(BEST, concept=1e-6),
    "retrofitted to parents, 0.15": replace(BEST, parents=0.15),
    "retrofitted to parents, 0.5": replace(BEST, parents=0.5),
}
BLENDS = (0.1, 0.3)  # the other measure's share, where it has a score


def main() -> None:
    parser = library_parser(__doc__)
    arguments = parser.parse_args()
    snapshot, tuning = open_snapshot(arguments.library), TuningSets(arguments.ratings)
    if not (vectors := snapshot.model.vectors):
        parser.error("the library has no word vectors")
    score = cache(partial(similarity, snapshot))

    def following(recipe: Recipe, name: str) -> None:
        terms = TermVectors(vectors, snapshot.wikifier, recipe)
        tuning.report(name, lambda a, b: cosine(terms.of_text(a), terms.of_text(b)))

    def blend(measure: str, share: float, a: str, b: str) -> float | None:
        own, other = score(a, b), score(a, b, measure)
        return own if own is None or other is None else (1 - share) * own + share * other

    for measure in ("more", DEFAULT_MEASURE):
        tuning.report(measure, partial(score, measure=measure))
    for name, recipe in RECIPES.items():
        following(recipe, name)
    for measure in (*MEASURES, "wlm"):
        for share in BLENDS:
            tuning.report(f"blended with {measure}, {share}", partial(blend, measure, share))


if __name__ == "__main__":
    main()
