"""Short keys for searches too long for an address.

The server never writes to the library, so they are kept in the cache folder, in a database that several processes
can share. A key is a digest of its text: pasting a strategy again brings a forgotten address back to life.
"""

import hashlib
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from app.downloads import cache_folder
from corpus.errors import LitLatticeError
from queries.errors import NotFoundError

MAX_ADDRESSES = 5_000  # past this, those that were opened least recently are forgotten

_DAY = 24 * 60 * 60


def key_for(text: str) -> str:
    key = hashlib.sha256(text.encode()).hexdigest()[:20]
    with _database() as database:
        if database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", (key, text, time.time())).rowcount:
            database.execute(
                "DELETE FROM texts WHERE key IN (SELECT key FROM texts ORDER BY used DESC LIMIT -1 OFFSET ?)",
                (MAX_ADDRESSES,),
            )
    return key


def text_of(key: str) -> str:
    with _database() as database:
        found = database.execute("SELECT text, used FROM texts WHERE key = ?", (key,)).fetchone()
        if found is None:
            raise NotFoundError("This server does not know that short address. Paste the strategy again.")
        if found[1] < time.time() - _DAY:  # a write for every page would wait for the disk
            database.execute("UPDATE texts SET used = ? WHERE key = ?", (time.time(), key))
    return str(found[0])


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(cache_folder() / "addresses.sqlite")) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, text TEXT, used REAL)")
            database.execute("CREATE INDEX IF NOT EXISTS by_use ON texts (used, key)")
            yield database
    except (OSError, sqlite3.Error) as error:
        raise LitLatticeError(
            f"A search this long needs a short address, and the server cannot keep one ({error}). Its owner can set "
            "LITLATTICE_CACHE to a folder that it may write to."
        ) from error
