from itertools import pairwise

import pytest

from app.accounting import load_accounting
from app.downloads import cache_folder
from app.library import Library
from app.pubmed import download, eutils
from app.pubmed.eutils import Eutils
from app.pubmed.hits import all_hits
from corpus.errors import FileError, LitLatticeError
from ontology import retries
from tests.app.commands import command, papers_of
from tests.app.eutils_server import KEY, PubMed, serving
from tests.world import write_papers


@pytest.fixture
def pubmed(monkeypatch):
    with serving(pubmed := PubMed()) as address:
        monkeypatch.setenv("LITLATTICE_EUTILS", address)
        monkeypatch.setenv("NCBI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(eutils, "_PAUSE_WITH_KEY", 0)
        monkeypatch.setattr(retries, "FIRST_WAIT", 0)
        monkeypatch.setattr(download, "BATCH", 2)
        pubmed.days = dict.fromkeys(range(1, 6), "2021/01/01")
        yield pubmed


def fetch(library, *arguments):
    return command(library, "fetch", *arguments, "--no-train")


def test_every_hit_is_found_past_the_limit_even_on_one_day(pubmed):
    pubmed.days = {pmid: f"{1950 + pmid % 70}/03/01" for pmid in range(1, 12_001)}
    pubmed.days |= dict.fromkeys(range(30_000_000, 30_011_000), "2020/05/05")
    found = all_hits(Eutils(), "zinc")
    assert (found.count, found.pmids) == (23_000, list(map(str, pubmed.days)))
    assert len(pubmed.requests) < 50


def test_requests_keep_to_three_a_second_and_say_who_asks(pubmed, monkeypatch):
    monkeypatch.delenv("NCBI_API_KEY")
    monkeypatch.setenv("NCBI_EMAIL", "me@example.org")
    pubmed.faults = ["too many"]
    Eutils().search("zinc")
    [((first, _, asked), (second, _, _))] = pairwise(pubmed.requests)
    assert second - first > 1 / 3
    assert (asked["tool"], asked["email"], "api_key" in asked) == ("litlattice", "me@example.org", False)


def test_passing_faults_lose_nothing(pubmed, tmp_path):
    pubmed.faults = ["too many", "error", "cut", None, "page", None, "gateway", "cut", "omit", "drop"]
    shown = fetch(library := Library(tmp_path / "new"), "zinc")
    assert list(papers_of(library)) == [f"pmid:{pmid}" for pmid in pubmed.days]
    assert "PubMed counts 5 hits: 5 fetched now" in shown.stderr
    assert not list(cache_folder().glob("pubmed/*"))


@pytest.mark.parametrize(("fault", "cause"), [("too many", "429"), ("error", "Backend"), ("bad key", "NCBI_API_KEY")])
def test_a_lasting_fault_is_named_without_the_key(pubmed, tmp_path, fault, cause):
    pubmed.faults = [fault] * 9
    with pytest.raises(FileError, match=cause) as failure:
        fetch(Library(tmp_path / "new"), "zinc")
    assert KEY not in str(failure.value)
    assert not (tmp_path / "new").exists()


def test_an_interrupted_fetch_goes_on_where_it_stopped(pubmed, blank):
    pubmed.faults = [None] * 4 + ["drop"] * retries.ATTEMPTS
    with pytest.raises(FileError, match="Run the same command again"):
        fetch(blank, "zinc")
    pubmed.requests.clear()
    fetch(blank, "zinc")
    assert (pubmed.fetched(), len(papers_of(blank))) == ([5], 5)


def test_a_hit_that_never_comes_is_accounted_for_and_asked_for_again(pubmed, blank):
    pubmed.withheld = {3}
    with pytest.raises(LitLatticeError, match=r"no record came for 1 PMIDs \(3\)"):
        fetch(blank, "zinc")
    [account] = load_accounting(blank.published()).files
    assert (account.read, account.new, account.skipped[0].place) == (5, 4, "PMID 3")
    pubmed.withheld = set()
    fetch(blank, "--update")
    assert "pmid:3" in papers_of(blank)


def test_hits_that_cannot_be_listed_fail_the_count(pubmed, blank):
    pubmed.days, pubmed.limit = dict.fromkeys(range(1, 6), "1600/01/01"), 3
    with pytest.raises(LitLatticeError, match="listed 3 of its 5 hits"):
        fetch(blank, "zinc")


def test_an_update_gets_only_what_is_new_and_not_what_was_removed(pubmed, blank):
    fetch(blank, "zinc")
    command(blank, "remove", "2")
    pubmed.days[9], pubmed.requests = "2022/01/01", []
    fetch(blank, "--update")
    assert (pubmed.fetched(), "pmid:2" in papers_of(blank)) == ([9], False)
    assert "Nothing changed" in fetch(blank, "--update").stdout
    assert "6 hits, 1 fetched" in fetch(blank, "--saved").stdout
    fetch(blank, "zinc", "--forget")
    with pytest.raises(LitLatticeError, match="No query is saved"):
        fetch(blank, "--update")


def test_a_list_of_pmids_as_people_write_it(pubmed, blank, tmp_path):
    (tmp_path / "ids.txt").write_text(
        "\ufeffPMID\r\n1, 2\r\nPMID: 3\r\nhttps://pubmed.ncbi.nlm.nih.gov/4/\r\n1", "utf-8"
    )
    fetch(blank, "--pmids", tmp_path / "ids.txt")
    assert pubmed.fetched() == [1, 2, 3, 4]
    (tmp_path / "ids.txt").write_text("1\n10.1000/x")
    with pytest.raises(FileError, match=r"line 2 has '10\.1000/x'"):
        fetch(blank, "--pmids", tmp_path / "ids.txt")


def test_papers_are_completed_by_pmid_and_by_doi(pubmed, blank, tmp_path):
    rows = [{"pmid": 1}, {"doi": "10.1000/2", "title": "Zinc"}, {"pmid": 3, "text": "Mine", "mesh_ids": ["D015032"]}]
    command(blank, "add", write_papers(tmp_path / "mine.jsonl", rows), "--no-train")
    fetch(blank, "--complete")
    abstracts = {id_: paper.abstract for id_, paper in papers_of(blank).items()}
    assert abstracts == {"pmid:1": "Cadmium too.", "pmid:2": "Cadmium too.", "pmid:3": "Mine"}


def test_real_answers_are_understood(pubmed, real_data):
    def replaying(name, times=1):
        pubmed.faults = [(200, (real_data / "formats" / name).read_text("utf-8"))] * times
        return Eutils()

    found = replaying("eutils/esearch1.xml").search("biopython")
    assert (found.count, len(found.pmids), found.reading) == (63, 20, '"biopython"[All Fields]')
    for name in ("esearch2", "esearch3", "esearch_history_author"):
        found = replaying(f"eutils/{name}.xml").search("x")
        assert found.count >= len(found.pmids) > 0
    found = replaying("eutils/esearch8.xml").search("abcXYZ")
    assert (found.count, found.warnings[0]) == (0, "PhraseNotFound: abcXYZ")
    assert len(replaying("pubmed_xml/efetch_biopython1.xml").fetch(["1"])) == 2
    for name, cause in (("epost2", "Invalid db name"), ("esummary8", "server said"), ("efetch_pmc", "not of the kind")):
        with pytest.raises(FileError, match=cause):
            replaying(f"eutils/{name}.xml", retries.ATTEMPTS).fetch(["1"])


def test_an_update_does_not_bring_back_what_another_query_brought(pubmed, blank):
    fetch(blank, "cadmium")
    pubmed.days[9] = "2022/01/01"
    fetch(blank, "zinc")
    command(blank, "remove", "9")
    fetch(blank, "--update")
    assert "pmid:9" not in papers_of(blank)


def test_a_query_that_is_saved_anew_knows_what_it_brought(pubmed, blank):
    fetch(blank, "zinc")
    fetch(blank, "zinc", "--forget")
    fetch(blank, "zinc")
    command(blank, "remove", "2")
    assert "Nothing changed" in fetch(blank, "--update").stdout
