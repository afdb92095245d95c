"""Known words to stand in for one that the papers lack. Nonsense gets none."""

from collections.abc import Container, Iterator, Mapping
from string import ascii_lowercase

# In shorter words, one slip of the pen too often spells another word, and nonsense too often spells one.
MIN_LENGTH = 7
MIN_PART = 5
MAX_AFFIX = 4  # letters that may be left over: "-ness", "anti-", or the o that joins two stems
MAX_LENGTH = 45  # the longest word in medical dictionaries


def respelt(word: str, ranks: Mapping[str, int]) -> str:
    """The most frequent known word that is one slip away, or else itself. `ranks` numbers the known words."""
    near = (other for other in _one_edit_away(word) if other in ranks) if _is_guessable(word) else ()
    return min(near, key=ranks.__getitem__, default=word)


def subwords(word: str, known: Container[str]) -> list[str]:
    """The known start and end that cover the most of the word, if they cover two thirds and leave only an affix."""
    cuts = range(MIN_PART, len(word)) if _is_guessable(word) else ()
    starts = ["", *(word[:cut] for cut in cuts if word[:cut] in known)]
    ends = ["", *(word[-cut:] for cut in cuts if word[-cut:] in known)]
    fitting = ((start, end) for start in starts for end in ends if len(start + end) <= len(word))
    parts = max(fitting, key=lambda parts: len("".join(parts)))
    left = len(word) - len("".join(parts))
    return list(filter(None, parts)) if left <= min(MAX_AFFIX, len(word) // 3) else []


def _is_guessable(word: str) -> bool:
    """Codes such as "rs1801133" are not: one more digit makes another thing."""
    return word.isalpha() and MIN_LENGTH <= len(word) <= MAX_LENGTH


def _one_edit_away(word: str) -> Iterator[str]:
    """The first letter stays: it is seldom mistyped, and "a-" reverses a meaning."""
    for cut in range(1, len(word) + 1):
        start, rest = word[:cut], word[cut:]
        yield start + rest[1:]
        yield start + rest[1:2] + rest[:1] + rest[2:]
        for letter in ascii_lowercase:
            yield start + letter + rest
            yield start + letter + rest[1:]
