"""Every name of every concept, in a memory-mapped trie of keys."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from marisa_trie import Trie

from corpus.stored import Rows
from ontology.linking.names import MAX_KEY_LENGTH, Form, Name, Rank

_CACHED_KEYS = 1 << 17


class Sense(NamedTuple):
    """One thing that a key may mean."""

    rank: Rank
    precedence: int  # of the ontology that gives the name
    concept: str  # the lead of its group
    form: Form
    written: str
    is_gene: bool


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._trie = Trie().mmap(str(folder / "keys.marisa"))
        self._rows = Rows(folder / "senses", tuple[Sense, ...])
        self.senses = lru_cache(_CACHED_KEYS)(self._senses)
        self.begins_a_name = lru_cache(_CACHED_KEYS)(self._begins_a_name)

    @staticmethod
    def write(folder: Path, entries: Iterable[tuple[Name, str, int, bool]]) -> None:
        """Each entry is a name, its concept, its ontology's precedence, and whether it names a gene."""
        senses = defaultdict(list)
        for name, concept, precedence, is_gene in entries:
            senses[name.key].append(Sense(name.rank, precedence, concept, name.form, name.written, is_gene))
        trie = Trie(senses)
        folder.mkdir()
        trie.save(str(folder / "keys.marisa"))
        Rows.write(folder / "senses", (sorted(senses[trie.restore_key(row)]) for row in range(len(trie))))

    def keys_at(self, keyed_text: str, start: int) -> list[str]:
        """The keys that the text goes on with, shortest first."""
        return self._trie.prefixes(keyed_text[start : start + MAX_KEY_LENGTH])  # type: ignore[no-any-return]

    def _senses(self, key: str) -> tuple[Sense, ...]:
        """Best first."""
        row = self._trie.get(key)
        return () if row is None else self._rows[row]

    def _begins_a_name(self, key: str) -> bool:
        return next(self._trie.iterkeys(key), None) is not None
