"""The built tables, in one SQLite file that is only read."""

import sqlite3
import threading
import weakref
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.errors import FileError

FILE_NAME = "wikipedia.sqlite"
IN_LINK_TYPE = "<i4"
SCHEMA = """
    CREATE TABLE about (source TEXT, base TEXT, articles INTEGER, linking_articles INTEGER);
    CREATE TABLE articles (id INTEGER PRIMARY KEY, title TEXT UNIQUE);
    CREATE TABLE in_links (article INTEGER PRIMARY KEY, sources BLOB);
    -- In how many articles an anchor is a link, and in how many it stands at all.
    CREATE TABLE anchors (key TEXT PRIMARY KEY, linked INTEGER, seen INTEGER) WITHOUT ROWID;
    CREATE TABLE senses (key TEXT, article INTEGER, links INTEGER, PRIMARY KEY (key, article)) WITHOUT ROWID;
"""

_CACHED_KEYS = 1 << 17  # about 30 MB


class About(NamedTuple):
    source: str
    base: str
    articles: int
    linking_articles: int  # those whose text the dump holds, which have the lowest ids: Milne and Witten's W


class Tables:
    def __init__(self, file: Path) -> None:
        self._lock = threading.Lock()
        self.next_key = lru_cache(_CACHED_KEYS)(self._next_key)
        try:
            address = f"{file.resolve().as_uri()}?immutable=1&mode=ro"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self.close = weakref.finalize(self, self._database.close)
            self.about = About(*self._rows("SELECT * FROM about")[0])
        except sqlite3.Error as error:
            raise FileError(file, f"cannot be read ({error}). Build it from a Wikipedia dump again.") from error

    def title(self, article: int) -> str:
        return str(self._rows("SELECT title FROM articles WHERE id = ?", article)[0][0])

    def article(self, title: str) -> int | None:
        found = self._rows("SELECT id FROM articles WHERE title = ?", title)
        return found[0][0] if found else None

    def in_links(self, article: int) -> NDArray[Any]:
        """The articles that link to it, in order."""
        found = self._rows("SELECT sources FROM in_links WHERE article = ?", article)
        return np.frombuffer(found[0][0] if found else b"", IN_LINK_TYPE)

    def counts(self, key: str) -> tuple[int, int]:
        """In how many articles an anchor is a link, and in how many it stands."""
        linked, seen = self._rows("SELECT linked, seen FROM anchors WHERE key = ?", key)[0]
        return linked, seen

    def senses(self, key: str) -> dict[int, int]:
        """For each article that an anchor leads to, how many articles link it so."""
        return dict(self._rows("SELECT article, links FROM senses WHERE key = ?", key))

    def _next_key(self, key: str) -> str:
        found = self._rows("SELECT key FROM anchors WHERE key >= ? ORDER BY key LIMIT 1", key)
        return found[0][0] if found else ""

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()
