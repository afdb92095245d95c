"""From a dump to the tables. Whatever grows with the dump is kept, joined and sorted on disk, by SQLite."""

import sqlite3
import zlib
from collections import Counter
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from corpus.errors import FileError
from corpus.progress import SILENT, Progress
from ontology.lexicon.spelling import KeyedText
from ontology.wikipedia.anchors import anchor_key, spots
from ontology.wikipedia.dump import read_pages
from ontology.wikipedia.markup import is_disambiguation, read_markup
from ontology.wikipedia.tables import FILE_NAME, IN_LINK_TYPE, SCHEMA, Tables
from ontology.wikipedia.titles import is_directory, name_in

# In a whole wiki, a link to a missing page is an article that nobody wrote. Where this share of the links is
# such, the dump is taken for an excerpt, and what they lead to for articles. A judgement, not a fitted value.
EXCERPT_SHARE = 1 / 3

_COUNTED_AT_ONCE = 100_000  # anchors whose counts wait in memory, about 10 MB
_SCRATCH = """
    PRAGMA journal_mode = OFF;  -- a failed build is thrown away whole
    PRAGMA main.synchronous = OFF;
    PRAGMA scratch.synchronous = OFF;
    PRAGMA temp_store = FILE;
    CREATE TABLE scratch.pages (title TEXT PRIMARY KEY, redirect TEXT) WITHOUT ROWID;
    CREATE TABLE scratch.prose (compressed BLOB);
    CREATE TABLE scratch.links (source INTEGER, key TEXT, target TEXT);
    CREATE TABLE scratch.leads (title TEXT PRIMARY KEY, article INTEGER) WITHOUT ROWID;
    CREATE TABLE scratch.uses (source INTEGER, key TEXT, article INTEGER);
    CREATE TABLE scratch.sightings (key TEXT PRIMARY KEY, articles INTEGER) WITHOUT ROWID;
"""


def build_wikipedia(dump: Path, folder: Path, progress: Progress = SILENT) -> None:
    """Create the folder that `Wikipedia` opens. A failure leaves it as it was."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".wikipedia-", dir=folder.parent) as work:
            built = Path(work, FILE_NAME)
            _build(dump, built, progress)
            folder.mkdir(exist_ok=True)
            built.replace(folder / FILE_NAME)
    except (OSError, sqlite3.OperationalError) as error:
        raise FileError(folder, f"cannot be written ({error}). Check the free space and permissions.") from error


def _build(dump: Path, file: Path, progress: Progress) -> None:
    with closing(sqlite3.connect(file)) as database:
        database.execute("ATTACH ? AS scratch", [str(file.with_name("scratch"))])
        database.executescript(_SCRATCH + SCHEMA)
        _spill_pages(database, dump, progress)
        if _is_excerpt(database):
            progress.note(f"{dump.name} is an excerpt: the pages that it only links to count as articles too.")
            _add_missing_articles(database)
        for step in progress.track([_follow_redirects, _store_in_links, _store_anchors], "Sorting Wikipedia's links"):
            step(database)
        database.commit()
        with closing(Tables(file)) as tables:
            _count_sightings(database, tables, progress)
        database.executescript("""
            UPDATE anchors SET seen = articles FROM sightings WHERE sightings.key = anchors.key;
            UPDATE about SET articles = (SELECT count(*) FROM articles);
        """)


def _spill_pages(database: sqlite3.Connection, dump: Path, progress: Progress) -> None:
    articles = 0
    for page in progress.track(read_pages(dump), "Reading Wikipedia's pages"):
        is_new = database.execute("INSERT OR IGNORE INTO pages VALUES (?, ?)", [page.title, page.redirect]).rowcount
        if not is_new or page.redirect is not None or is_directory(page.title) or is_disambiguation(page.wikitext):
            continue
        prose, links = read_markup(page.wikitext, page.site)
        database.execute("INSERT INTO articles VALUES (?, ?)", [articles, page.title])
        database.execute("INSERT INTO prose VALUES (?)", [zlib.compress(prose.encode(), 1)])
        rows = {(articles, anchor_key(anchor), target) for anchor, target in links}
        database.executemany("INSERT INTO links VALUES (?, ?, ?)", rows)
        articles += 1
    if not articles:
        raise FileError(dump, "the dump holds no articles. Give a pages-articles dump.")
    database.execute("INSERT INTO about VALUES (?, ?, NULL, ?)", [dump.name, page.site.base, articles])


def _is_excerpt(database: sqlite3.Connection) -> bool:
    (missing,) = database.execute("SELECT avg(target NOT IN (SELECT title FROM pages)) FROM links").fetchone()
    return missing is not None and missing > EXCERPT_SHARE


def _add_missing_articles(database: sqlite3.Connection) -> None:
    database.create_function("is_directory", 1, is_directory)
    database.execute("""
        INSERT INTO articles (title)
        SELECT target FROM (SELECT target FROM links UNION SELECT redirect FROM pages WHERE redirect != '')
        WHERE target NOT IN (SELECT title FROM pages) AND NOT is_directory(target) ORDER BY target
    """)


def _follow_redirects(database: sqlite3.Connection) -> None:
    """Backwards from the articles, a step at a time, so that a loop is never entered."""
    database.execute("INSERT INTO leads SELECT title, id FROM articles ORDER BY title")
    step = "INSERT OR IGNORE INTO leads SELECT pages.title, article FROM pages JOIN leads ON leads.title = redirect"
    while database.execute(step).rowcount:
        pass
    database.execute("INSERT INTO uses SELECT source, key, article FROM links JOIN leads ON title = target")
    database.execute("DELETE FROM links")  # its space is used again


def _store_in_links(database: sqlite3.Connection) -> None:
    pairs = database.execute("SELECT article, source FROM uses WHERE source != article GROUP BY 1, 2 ORDER BY 1, 2")
    for article, group in groupby(pairs, itemgetter(0)):
        sources = np.fromiter(map(itemgetter(1), group), IN_LINK_TYPE)
        database.execute("INSERT INTO in_links VALUES (?, ?)", [article, sources.tobytes()])


def _store_anchors(database: sqlite3.Connection) -> None:
    """A title or a redirect counts as one link, from the article to itself.

    It does so in lower case too, which finds "hiv" in a question. Link probability then tells that from "who".
    """
    names = ((article, name_in(title)) for title, article in database.execute("SELECT title, article FROM leads"))
    own = ((article, anchor_key(form), article) for article, name in names for form in {name, name.lower()})
    database.executemany("INSERT INTO uses VALUES (?, ?, ?)", own)
    database.executescript("""
        INSERT INTO senses SELECT key, article, count(DISTINCT source) FROM uses WHERE key != '' GROUP BY 1, 2;
        INSERT INTO anchors SELECT key, count(DISTINCT source), 0 FROM uses WHERE key != '' GROUP BY 1;
    """)


def _count_sightings(database: sqlite3.Connection, tables: Tables, progress: Progress) -> None:
    """In how many articles each anchor stands, linked or not."""
    counts = Counter[str]()

    def spill() -> None:
        add = "INSERT INTO sightings VALUES (?, ?) ON CONFLICT DO UPDATE SET articles = articles + excluded.articles"
        database.executemany(add, sorted(counts.items()))
        counts.clear()

    prose = database.execute("SELECT compressed FROM prose")
    for (compressed,) in progress.track(prose, "Counting Wikipedia's anchors", tables.about.linking_articles):
        text = KeyedText(zlib.decompress(compressed).decode())
        counts.update({spot.key for spot in spots(text, tables.next_key)})
        if len(counts) >= _COUNTED_AT_ONCE:
            spill()
    spill()
