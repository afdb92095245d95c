"""Papers as a pure function of the records, whatever their order."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields

import msgspec

from corpus.paper import Citation, Paper, Record


def merge(records: Iterable[Record]) -> dict[str, Paper]:
    """The papers by id, sorted. Records join by PMID, DOI or equal content; two PMIDs never join."""
    standing = _without_deleted(list(records))
    pmids_of_doi = defaultdict(set)
    for record in standing:
        if record.pmid and record.doi:
            pmids_of_doi[record.doi].add(record.pmid)

    groups = defaultdict(list)
    for record in standing:
        pmids = pmids_of_doi.get(record.doi, set())
        joins_a_pmid = not record.pmid and len(pmids) == 1
        groups[f"pmid:{min(pmids)}" if joins_a_pmid else own_id(record)].append(record)
    return {paper_id: _paper(paper_id, groups[paper_id]) for paper_id in sorted(groups)}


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


def _without_deleted(records: Sequence[Record]) -> list[Record]:
    """A deletion withdraws PubMed's own records of a PMID, not those from elsewhere."""
    withdrawn = {(record.format, record.pmid) for record in records if record.deleted}
    return [record for record in records if (record.format, record.pmid) not in withdrawn]


def _paper(paper_id: str, records: list[Record]) -> Paper:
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
        former_ids=tuple(sorted({own_id(record) for record in records} - {paper_id})),
        sources=tuple(sorted({record.source for record in records})),
        **merged,  # type: ignore[arg-type]
    )
