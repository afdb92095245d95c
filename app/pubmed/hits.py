"""Every hit of a query, though one search returns at most 9,999: split by entry date, and a full day by PMID."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from app.pubmed.eutils import Eutils, Found

_FIRST_DAY = date(1700, 1, 1)
_HIGHEST_PMID = 100_000_000
_ROUNDS = 2  # PubMed changes while it is searched


def all_hits(eutils: Eutils, query: str) -> Found:
    """Its count is PubMed's own, so the caller can tell whether any are missing."""
    pmids: set[str] = set()
    for _ in range(_ROUNDS):
        found = eutils.search(query)
        pmids.update(found.pmids)
        if len(pmids) < found.count:
            pmids.update(_by_date(eutils, query, _FIRST_DAY, date.today() + timedelta(366)))
        if len(pmids) >= found.count:
            break
    return replace(found, pmids=sorted(pmids, key=int))


def _by_date(eutils: Eutils, query: str, first: date, last: date) -> Iterator[str]:
    days = {"datetype": "edat", "mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
    found = eutils.search(query, **days)
    yield from found.pmids
    if len(found.pmids) < found.count and first < last:
        middle = first + (last - first) // 2
        yield from _by_date(eutils, query, first, middle)
        yield from _by_date(eutils, query, middle + timedelta(1), last)
    elif len(found.pmids) < found.count:
        yield from _by_pmid(eutils, query, days, 1, _HIGHEST_PMID)


def _by_pmid(eutils: Eutils, query: str, days: dict[str, str], low: int, high: int) -> Iterator[str]:
    found = eutils.search(f"({query}) AND {low}:{high}[uid]", **days)
    yield from found.pmids
    # A server that ignored the range would have this go on for ever.
    if (
        len(found.pmids) < found.count <= high - low + 1
        and found.pmids
        and all(low <= int(p) <= high for p in found.pmids)
    ):
        middle = sorted(map(int, found.pmids))[(len(found.pmids) - 1) // 2]
        if middle < high:
            yield from _by_pmid(eutils, query, days, low, middle)
            yield from _by_pmid(eutils, query, days, middle + 1, high)
