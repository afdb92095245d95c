"""Eq. 1 to 7 of De Maio et al. as printed, however slow."""

from itertools import permutations

CHI = 0.8


def intersection(a, b, related):
    """Eq. 4 and 5, by trying every pairing."""
    small, large = sorted((list(a), list(b)), key=len)
    return max(
        sum(x == y or y in related.get(x, ()) for x, y in zip(small, chosen, strict=True))
        for chosen in permutations(large, len(small))
    )


def f(boc, uoc, related):
    """Eq. 1 to 3. Rounded, so that 0.8 is not a hair below itself."""
    if not (shared := intersection(boc, uoc, related)):
        return 0
    precision, recall = shared / len(uoc), shared / len(boc)
    return round(2 * precision * recall / (precision + recall), 9)


def score(paper, matches, memberships):
    """Eq. 6, from one ontology concept's matches."""
    return sum(memberships[uoc].get(paper, 0) * degree for uoc, degree in matches.items())


def final_score(scores_and_degrees):
    """Eq. 7."""
    return sum(score * degree for score, degree in scores_and_degrees)
