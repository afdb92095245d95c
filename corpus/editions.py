"""Telling a corrected record from a new one, when a file is added again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from corpus.duplicates import own_id, resemble
from corpus.paper import AsRead, Record
from corpus.text import STOP_WORDS, words

_STOCK_PHRASE = 4  # content words; "No abstract is available" identifies nothing


def new_records(reads: Iterable[AsRead], known: Collection[Record]) -> Iterator[AsRead]:
    """Those that are not known. Each supersedes any with its file's name and its source id that it resembles.

    The name and the id are not enough: many a corpus.jsonl counts its papers from 1. And a record that still stands
    in the file was not corrected.
    """
    stored, in_file = {record.digest for record in known}, set[str]()
    editions = defaultdict(list)
    for record in known:
        if not record.revision:  # PubMed numbers its own
            editions[record.source, record.source_ids or (own_id(record),)].append(record)
    corrections = []
    for read in reads:
        record = read.record
        if record.digest not in stored and record.digest not in in_file:
            candidates = editions.get((record.source, record.source_ids or (own_id(record),)), ())
            if earlier := {old.digest for old in candidates if _is_edition(old, record)}:
                corrections.append((read, earlier))
            else:
                yield read
        in_file.add(record.digest)
    for read, earlier in corrections:
        yield replace(read, record=replace(read.record, supersedes=tuple(sorted(earlier - in_file))))


def _is_edition(old: Record, new: Record) -> bool:
    if new.digest in old.supersedes:  # each would hide the other
        return False
    if old.pmid and new.pmid:
        return old.pmid == new.pmid
    if old.doi and new.doi and old.doi != new.doi:
        return False
    texts = [(old.title, new.title)]
    if len(set(words(new.abstract)) - STOP_WORDS) > _STOCK_PHRASE or not (old.title and new.title):
        texts.append((old.abstract, new.abstract))
    return any(a and b and resemble(a, b, 0.8) for a, b in texts)
