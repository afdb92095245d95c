import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.merging import merge, merged
from corpus.paper import Record, Section, normal_doi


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
    spellings = ["10.1000/A(b)", "doi: 10.1000/a(B).", "https://doi.org/10.1000%2Fa%28b%29", "(doi:10.1000/a(b))"]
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


CITED = {"title": "Zinc in the diet of mice", "year": 2021, "authors": ("Müller JP",), "journal": "Metal Biology"}


def cited(digest, **fields):
    return record(digest=digest, source_ids=(digest,), **(CITED | fields))


def test_title_year_and_first_author_merge_through_their_spellings():
    other = cited("b", title="ZINC IN THE DIET OF MICE.", authors=("Muller J", "Li W"), journal="Met. Biol.")
    [paper] = merge([cited("a", pmid="1"), other]).values()
    assert (paper.id, paper.title, paper.authors) == ("pmid:1", CITED["title"], ("Muller J", "Li W"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"pmid": "1"}, {"pmid": "2"}),
        ({"doi": "10.1000/a"}, {"doi": "10.1000/b"}),
        ({"pmcid": "PMC1"}, {"pmcid": "PMC2"}),
        ({"pmid": "1", "doi": "10.1000/a"}, {"pmid": "1", "doi": "10.1000/b"}),
        ({"pmid": "1"}, {"pmid": "1", "title": "Asthma in children", "authors": ("Li W",)}),
        ({"doi": "10.1000/a"}, {"doi": "10.1000/a", "title": "Iron in the diet of mice", "authors": ("Li W",)}),
        ({"title": "Authors' reply"}, {"title": "Authors' reply"}),
        ({"title": "Zinc in the diet: part I"}, {"title": "Zinc in the diet: part II"}),
        ({}, {"title": "Erratum: Zinc in the diet of mice"}),
        ({}, {"year": 2020}),
        ({}, {"authors": ("Li W",)}),
        ({"authors": ()}, {"authors": ()}),
        ({}, {"journal": "Congress Abstracts"}),
        ({"volume": "7", "pages": "10-19"}, {"volume": "7", "pages": "S44"}),
        ({"abstract": "Ten mice lived."}, {"abstract": "A comment on that study."}),
    ],
)
def test_what_may_be_two_papers_stays_two(first, second):
    assert len(merge([cited("a", **first), cited("b", **second)])) == 2


def test_no_chain_of_records_joins_conflicting_ids():
    chain = [
        cited("a", pmid="1", doi="10.1000/a"),
        cited("b", doi="10.1000/a", pmcid="PMC1"),
        cited("c", pmid="2", pmcid="PMC1"),
    ]
    assert [paper.pmid for paper in merge(chain).values()] == ["1", "2"]


def test_pubmed_may_revise_a_doi():
    [paper] = merge([cited(n, pmid="1", doi=f"10.1000/a.{n}", revision=(int(n),)) for n in "12"]).values()
    assert paper.doi == "10.1000/a.2"


def test_a_pdf_gives_its_full_text_but_not_its_guesses():
    found = record("PDF", doi="10.1000/a", title="Zinc in the diet", abstract="Long " * 9, body=(Section("", "Text"),))
    [paper] = merge([found, cited("a", doi="10.1000/a", abstract="Short")]).values()
    assert (paper.title, paper.abstract, paper.body) == (CITED["title"], "Short", found.body)


def test_a_translated_title_does_not_hide_that_doi_and_abstract_agree():
    same = {"doi": "10.1000/a", "abstract": "Zinc was given to the mice. " * 20}
    assert len(merge([cited("a", **same), cited("b", title="Zink im Futter", **same)])) == 1


def test_records_kept_apart_stay_so_when_a_third_fits_both():
    records = [cited("a", pmid="1"), cited("b", doi="10.1000/b"), cited("c", doi="10.1000/b")]
    papers = merge(records, [(("a",), ("b",))])
    assert {id_: paper.source_ids for id_, paper in papers.items()} == {"pmid:1": ("a",), "doi:10.1000/b": ("b", "c")}


CITATIONS = st.fixed_dictionaries(
    {
        "pmid": st.sampled_from(["", "1", "2"]),
        "doi": st.sampled_from(["", "10.1000/a", "10.1000/b"]),
        "pmcid": st.sampled_from(["", "", "PMC1", "PMC2"]),
        "title": st.sampled_from([CITED["title"], "Asthma in young children"]),
        "abstract": st.sampled_from(["", "Text"]),
    }
)


@given(st.lists(CITATIONS, max_size=7), st.randoms())
def test_each_record_is_in_one_paper_and_no_paper_has_conflicting_ids(rows, chance):
    records, apart = [cited(str(n), **row) for n, row in enumerate(rows)], [(("0",), ("1", "2"))]
    papers = merged(records, apart)
    assert merged(chance.sample(records, len(records)), apart) == papers
    assert sorted(r.digest for each in papers.values() for r in each.records) == [r.digest for r in records]
    for each in papers.values():
        assert all(len({getattr(r, id_) for r in each.records} - {""}) <= 1 for id_ in ("pmid", "pmcid", "doi"))
        assert "0" not in each.paper.source_ids or not {"1", "2"} & set(each.paper.source_ids)


@pytest.mark.parametrize(
    "others",
    [
        [{"pages": "S12"}, {"pages": "S98"}],
        [{"abstract": "Children with pneumonia recovered sooner. " * 9}, {"abstract": "Septic adults died. " * 19}],
    ],
)
def test_one_authors_abstracts_under_a_conferences_doi_stay_apart(others):
    titles = ["Zinc supplements in children with pneumonia", "Zinc supplements in adults with sepsis"]
    shared = {"doi": "10.1000/meeting", "authors": ("Doe J",)}
    assert len(merge([record(title=t, **shared, **own) for t, own in zip(titles, others, strict=True)])) == 2


@pytest.mark.parametrize(
    ("issues", "papers"), [(("1", "2"), 2), (("S1", "Suppl 1"), 1), (("1-2", "2"), 1), (("1", ""), 1)]
)
def test_a_column_without_pages_is_told_apart_by_its_issue(issues, papers):
    shared = {"title": "News from clinical trials", "year": 2020, "authors": ("Doe J",), "journal": "J", "volume": "3"}
    assert len(merge([record(issue=issue, **shared) for issue in issues])) == papers


def test_a_number_that_passes_for_a_pmid_does_not_merge_another_text():
    real = record(pmid="1001", title="Zinc in rats", abstract="Rats grew faster. " * 20, authors=("Doe J",))
    assert len(merge([real, record(pmid="1001", title="Asthma", abstract="Children wheezed less. " * 20)])) == 2
    assert len(merge([real, record(pmid="1001", title="Doe 2020", abstract=real.abstract)])) == 1
