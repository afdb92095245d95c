"""Papers as a pure function of the records, whatever their order."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace

import msgspec

from corpus.paper import Citation, Paper, Record
from corpus.text import STOP_WORDS, words

_SAME_TITLE = 0.3  # the share of their words; databases word a title differently, but not this much


def merge(records: Iterable[Record]) -> dict[str, Paper]:
    """The papers by id, sorted. Records join by PMID, DOI or equal content; two PMIDs never join."""
    records = _without_deleted(list(records))
    by_digest = {record.digest: record for record in records}
    superseded = {digest for record in records for digest in record.supersedes}
    standing = [record for record in records if record.digest not in superseded]
    with_doi = defaultdict(list)
    for record in standing:
        with_doi[record.doi].append(record)
    # All the abstracts of a conference may share one DOI, which then identifies none of them.
    shared = {doi for doi, group in with_doi.items() if doi and _have_different_titles(group)}
    pmids = {doi: {record.pmid for record in group if record.pmid} for doi, group in with_doi.items() if doi}

    def own(record: Record) -> str:
        return own_id(replace(record, doi="") if record.doi in shared else record)

    groups = defaultdict(list)
    for record in standing:
        joins_a_pmid = not record.pmid and record.doi not in shared and len(pmids.get(record.doi, ())) == 1
        groups[f"pmid:{min(pmids[record.doi])}" if joins_a_pmid else own(record)].append(record)

    papers = {}
    for paper_id, group in sorted(groups.items()):
        editions = [by_digest[digest] for record in group for digest in record.supersedes if digest in by_digest]
        papers[paper_id] = _paper(paper_id, group, {id_ for id_ in map(own, group + editions) if id_ not in groups})
    return papers


def resemble(a: str, b: str, share: float) -> bool:
    """Whether two texts have this share of their content words in common."""
    first, second = (set(words(text)) - STOP_WORDS for text in (a, b))
    return 2 * len(first & second) >= share * (len(first) + len(second))


def own_id(record: Record) -> str:
    """The id that a record's best identifier gives: its PMID, its DOI, or a hash of its content."""
    if record.pmid:
        return f"pmid:{record.pmid}"
    if record.doi:
        return f"doi:{record.doi}"
    # A title alone ("Reply") is too little to call two records the same paper.
    body = record.abstract or record.source_ids
    content = msgspec.json.encode([record.title, body, record.year, record.journal, record.authors])
    return f"hash:{hashlib.sha256(content).hexdigest()[:16]}"


def _have_different_titles(records: Sequence[Record]) -> bool:
    titles = sorted({record.title for record in records if record.title}, key=lambda title: (len(title), title))
    return any(not resemble(title, titles[-1], _SAME_TITLE) for title in titles[:-1])


def _without_deleted(records: Sequence[Record]) -> list[Record]:
    """A deletion withdraws PubMed's own records of a PMID, not those from elsewhere."""
    withdrawn = {(record.format, record.pmid) for record in records if record.deleted}
    return [record for record in records if (record.format, record.pmid) not in withdrawn]


def _paper(paper_id: str, records: list[Record], former_ids: set[str]) -> Paper:
    """Each field comes from the best record that has it: the latest revision, then the fullest."""
    if len(records) > 1:
        records.sort(key=lambda r: (r.revision, len(r.abstract), msgspec.json.encode(r)), reverse=True)
    merged = {
        field.name: next(filter(None, (getattr(record, field.name) for record in records)), field.default)
        for field in fields(Citation)
    }
    merged["source_ids"] = tuple(sorted({id_ for record in records for id_ in record.source_ids}))
    return Paper(
        id=paper_id,
        former_ids=tuple(sorted(former_ids)),
        sources=tuple(sorted({record.source for record in records})),
        **merged,  # type: ignore[arg-type]
    )
