"""The one tokeniser: linking, training and search all see the same words."""

import re
import unicodedata
from functools import lru_cache
from importlib.resources import files

# Combining accents belong to their letter, so that offsets hold in text that is not normalised.
TOKEN = re.compile(r"([^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*)")

GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
_PLAIN_LETTERS = str.maketrans({**GREEK, **dict.fromkeys(map(chr, range(0x300, 0x370)))})


@lru_cache(maxsize=1 << 18)
def fold(token: str) -> str:
    """Lower case, without accents, and with Greek letters spelled out."""
    if token.isascii():
        return token.lower()
    return "".join(TOKEN.findall(unicodedata.normalize("NFKD", token).casefold().translate(_PLAIN_LETTERS)))


def words(text: str) -> list[str]:
    return list(map(fold, TOKEN.findall(text)))


def tidy(text: str) -> str:
    """One line of NFC text, without the control characters that XML cannot hold."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cs") and c not in "\ufffe\uffff")
    return unicodedata.normalize("NFC", text)


def word_list(package: str, name: str) -> frozenset[str]:
    """The entries of a packaged list: separated by commas or line ends, with # for comments."""
    lines = files(package).joinpath(name).read_text(encoding="utf-8").splitlines()
    entries = (entry.strip() for line in lines if not line.startswith("#") for entry in line.split(","))
    return frozenset(filter(None, entries))


STOP_WORDS = word_list("corpus", "stop_words.txt")
