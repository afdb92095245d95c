from hypothesis import given
from hypothesis import strategies as st

from corpus.merging import merge
from corpus.paper import Record, normal_doi


def record(format="JSON Lines", **fields):
    return Record(format=format, **fields)


def test_the_latest_revision_wins_and_others_fill_its_gaps():
    old = record(pmid="1", title="Old", abstract="A long abstract", revision=(1,), source_ids=("a",))
    [paper] = merge([old, record(pmid="1", title="New", revision=(2,), source_ids=("b",))]).values()
    assert (paper.id, paper.title, paper.abstract, paper.source_ids) == ("pmid:1", "New", "A long abstract", ("a", "b"))


def test_a_doi_joins_its_pmid_and_its_id_is_remembered():
    [paper] = merge([record(doi="10.1000/x"), record(pmid="1", doi="10.1000/x")]).values()
    assert (paper.id, paper.former_ids) == ("pmid:1", ("doi:10.1000/x",))


def test_two_pmids_never_merge_and_a_doi_of_both_joins_neither():
    records = [record(pmid="1", doi="10.1000/x"), record(pmid="2", doi="10.1000/x"), record(doi="10.1000/x")]
    assert list(merge(records)) == ["doi:10.1000/x", "pmid:1", "pmid:2"]


def test_a_doi_that_different_papers_share_merges_none_of_them():
    titles = ["Zinc in rats", "Asthma in children"]
    papers = merge([record(doi="10.1000/supplement", title=title, source_ids=(title,)) for title in titles])
    assert sorted(paper.title for paper in papers.values()) == sorted(titles)
    assert len(merge([record(doi="10.1000/x", title=title) for title in ("Zinc in rats.", "ZINC IN THE RAT", "")])) == 1


def test_equal_content_merges_but_a_bare_title_does_not():
    assert len(merge([record(title="T", abstract="A", source_ids=(id_,)) for id_ in "ab"])) == 1
    assert len(merge([record(title="Reply", source_ids=(id_,)) for id_ in "ab"])) == 2


def test_a_deletion_withdraws_only_pubmeds_records():
    deletions = [record("PubMed XML", pmid=pmid, deleted=True) for pmid in "12"]
    papers = merge([record("PubMed XML", pmid="1"), record(pmid="2", title="Mine"), *deletions])
    assert [(paper.id, paper.title) for paper in papers.values()] == [("pmid:2", "Mine")]


def test_spellings_of_a_doi():
    spellings = ["10.1000/A(b)", "doi: 10.1000/a(B).", "https://doi.org/10.1000%2Fa%28b%29"]
    assert {normal_doi(spelling) for spelling in spellings} == {"10.1000/a(b)"}


RECORDS = st.builds(
    record,
    pmid=st.sampled_from(["", "1", "2"]),
    doi=st.sampled_from(["", "10.1000/a", "10.1000/b"]),
    title=st.sampled_from(["", "T", "U"]),
    abstract=st.sampled_from(["", "A", "B"]),
    source_ids=st.tuples(st.sampled_from("xyz")),
)


@given(st.lists(RECORDS, max_size=8), st.randoms())
def test_order_does_not_matter_and_no_source_id_is_lost(records, chance):
    papers = merge(records)
    assert merge(chance.sample(records, len(records))) == papers
    assert {id_ for paper in papers.values() for id_ in paper.source_ids} == {r.source_ids[0] for r in records}
