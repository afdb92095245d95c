"""Telling a corrected record from a new one, when a file is added again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from corpus.duplicates import own_id, resemble
from corpus.paper import AsRead, Record


def new_records(reads: Iterable[AsRead], known: Collection[Record]) -> Iterator[AsRead]:
    """Those that are not known. Each supersedes any with its file's name and its source id that it resembles.

    The name and the id are not enough: many a corpus.jsonl counts its papers from 1.
    """
    seen = {record.digest for record in known}
    editions = defaultdict(list)
    for record in known:
        if not record.revision:  # PubMed numbers its own
            editions[record.source, record.source_ids or (own_id(record),)].append(record)
    for read in reads:
        record = read.record
        if record.digest not in seen:
            seen.add(record.digest)
            candidates = editions.get((record.source, record.source_ids or (own_id(record),)), ())
            earlier = sorted(old.digest for old in candidates if _is_edition(old, record))
            yield AsRead(replace(record, supersedes=tuple(earlier)), read.original) if earlier else read


def _is_edition(old: Record, new: Record) -> bool:
    if old.pmid and new.pmid:
        return old.pmid == new.pmid
    if old.doi and new.doi and old.doi != new.doi:
        return False
    texts = [(old.title, new.title), (old.abstract, new.abstract)]
    return any(a and b and resemble(a, b, 0.8) for a, b in texts)
