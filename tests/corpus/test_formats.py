import json
import re
from pathlib import Path

import pytest

from corpus.errors import FileError, RequestError
from corpus.formats.columns import Columns
from corpus.markup import plain
from corpus.names import parse_name, split_names
from corpus.paper import Heading, Section, Skipped, Substance
from corpus.reading import read_records
from tests.corpus.samples import ABSTRACT, SAMPLES, TITLE, pdf, read_all, workbook


def assert_is_the_sample(record):
    assert (record.title, record.abstract, record.authors) == (TITLE, ABSTRACT, ("Ångström JP", "de la Cruz M"))
    assert (record.pmid, record.doi) == ("123456", "10.1000/zn.1")
    assert (record.year, record.journal, record.volume, record.pages) == (2021, "Metal Biology", "7", "10-19")


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_every_format_gives_the_same_paper_however_it_is_saved(tmp_path, name, encoding, line_end):
    text = SAMPLES[name].replace("\n", line_end).replace('"UTF-8"', f'"{encoding.removesuffix("-sig")}"')
    [record] = read_all(tmp_path, text.encode(encoding), "misnamed.ris")
    assert_is_the_sample(record)


@pytest.mark.parametrize(
    "name", [name for name in SAMPLES if not SAMPLES[name].startswith("<") and ";;" not in SAMPLES[name]]
)
def test_files_that_were_joined_give_all_their_records(tmp_path, name):
    first, second = read_all(tmp_path, f"\ufeff{SAMPLES[name]}\n" * 2)
    assert_is_the_sample(first)
    assert_is_the_sample(second)


def test_every_sheet_with_titles_is_read_and_numbers_stay_whole(tmp_path):
    header = ["Title", "Abstract", "Authors", "PMID", "DOI", "Year", "Journal", "Volume", "Pages"]
    row = [TITLE, ABSTRACT, "Ångström JP; de la Cruz M", 123456, "10.1000/zn.1", 2021, "Metal Biology", 7, "10-19"]
    content = workbook(notes=[["Searched in May"]], embase=[["Results"], [], header, row], scopus=[header, row])
    records = read_all(tmp_path, content)
    assert [record.place for record in records] == ["sheet embase, row 4", "sheet scopus, row 2"]
    assert_is_the_sample(records[0])


@pytest.mark.parametrize(
    "pmid", ["30,922,926", "30\xa0922\xa0926", "3.0922926E+07", "３０９２２９２６", "PMID: 30922926"]
)
@pytest.mark.parametrize("day", ["44368", "21.06.2021", "6/21/2021", "21-Jun-2021"])
def test_numbers_and_dates_as_spreadsheets_format_them(tmp_path, pmid, day):
    [record] = read_all(tmp_path, f"Title;PMID;Date;Volume\nZinc;{pmid};{day};7.0")
    assert (record.pmid, record.published, record.volume) == ("30922926", ("2021-06-21",), "7")


@pytest.mark.parametrize(("name", "tag"), [("Embase RIS", "N2  - "), ("MEDLINE", "AB  - "), ("EndNote text", "%X ")])
def test_a_tag_that_went_through_a_word_processor(tmp_path, name, tag):
    [record] = read_all(tmp_path, SAMPLES[name].replace(tag, tag.replace(" ", "\xa0").replace("-", "–")))
    assert_is_the_sample(record)


def test_a_databases_own_terms_are_not_the_authors_keywords(tmp_path):
    [embase] = read_all(tmp_path, SAMPLES["Embase RIS"])
    [own] = read_all(tmp_path, SAMPLES["Embase RIS"].replace("DB  - Embase\n", ""))
    assert (embase.keywords, embase.index_terms) == ((), ("zinc blood level",))
    assert (own.keywords, own.index_terms, own.pmid) == (("zinc blood level",), (), "")


@pytest.mark.parametrize(
    "line",
    ["AN  - 123456\nDB  - Embase", "ID  - 123456\nDB  - Medline", "N1  - Comment in: J. PMID: 123456", "C2  - 123456"],
)
def test_other_numbers_are_not_taken_for_a_pmid(tmp_path, line):
    [record] = read_all(tmp_path, f"TY  - JOUR\nTI  - Zinc\n{line}\nER  - ")
    assert (record.pmid, record.pmcid) == ("", "")


def test_medline_headings_groups_and_wrapped_lines(tmp_path):
    text = SAMPLES["MEDLINE"].replace("FAU - de", "CN  - The Zinc\n      Group\nFAU - de")
    [record] = read_all(tmp_path, text.replace("It was", "\n      SAMD9L\n      AB  - was"))
    assert record.abstract.endswith("SAMD9L AB - was safe.")
    assert record.authors == ("Ångström JP", "The Zinc Group", "de la Cruz M")
    assert record.headings == (Heading("", "Zinc", True, ("Q000009", "Q000097"), ("Q000009",)),)
    assert (record.substances, record.published) == ((Substance("", "Zinc"),), ("2021-10",))


def test_full_text_comes_by_section_without_references(tmp_path):
    [jats], [page] = (read_all(tmp_path, SAMPLES[name]) for name in ("JATS", "HTML"))
    assert jats.body == (Section("Methods", "We used cadmium."), Section("Mice", "Ten.\ndose 5"))
    assert page.body == (Section("What we did", "We used cadmium."),)


def test_bioc_and_pubtator_agree(tmp_path):
    passages = [
        ("front", "Zinc"),
        ("abstract", "It works."),
        ("title_1", "Methods"),
        ("paragraph", "Ten."),
        ("ref", "X"),
    ]
    as_json = {"id": "123456", "passages": [{"infons": {"type": k}, "offset": 0, "text": t} for k, t in passages]}
    as_xml = "".join(f'<passage><infon key="type">{k}</infon><text>{t}</text></passage>' for k, t in passages)
    files = [
        json.dumps([{"source": "", "documents": [as_json]}], indent=1),
        f"<collection><source/><document><id>123456</id>{as_xml}</document></collection>",
        "123456|t|Zinc\n123456|a|It works.\n123456\t0\t4\tZinc\tChemical\tD015032\n",
    ]
    records = [record for content in files for record in read_all(tmp_path, content)]
    assert [(r.pmid, r.title, r.abstract) for r in records] == [("123456", "Zinc", "It works.")] * 3
    assert records[0].body == records[1].body == (Section("Methods", "Ten."),)
    assert read_all(tmp_path, "7|t|Zinc\n7|a|Ours.")[0].pmid == ""


def test_a_pdf_and_a_text_are_read_by_their_looks(tmp_path):
    title = "Zinc in the diet of mice"
    lines = [
        "doi:10.1000/zn.1",
        "Abstract",
        "It is",
        "safe.",
        "Keywords: zinc, diet",
        "Methods",
        "Ten.",
        "References",
        "X",
    ]
    page = pdf((30, "Metals"), (18, "Zinc in the diet"), (18, "of mice"), *((9, line) for line in lines))
    for content in (page, "\n".join([title, *lines])):
        [record] = read_all(tmp_path, content)
        assert (record.title, record.abstract, record.doi) == (title, "It is safe.", "10.1000/zn.1")
        assert (record.keywords, record.body[-1]) == (("zinc", "diet"), Section("Methods", "Ten."))


def test_other_columns_can_be_named(tmp_path):
    table = "Study,Summary text,Title\nZinc,It works.,Dr\n"
    [record] = read_all(tmp_path, table, columns=Columns({"title": "study", "abstract": "Summary Text"}))
    assert (record.title, record.abstract) == ("Zinc", "It works.")
    with pytest.raises(RequestError, match="no field heading"):
        Columns({"heading": "Study"})


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        ("TY  - JOUR\nTI  - Zinc\nER  -\nTY  - JOUR\nTI  - Cut sh", "line 4", "the file ends within"),
        ("TY  - JOUR\nPY  - 2020\nER  -\nTY  - JOUR\nTI  - Zinc\nER  -", "line 1", "no title"),
        ("@article{a, title={Open {brace}\n@article{b, title={Zinc}}", "line 1", "never closed"),
        ("title,year\nZinc,2020\nOne, two,2020\n", "line 3", "more cells"),
        ('{"title": "Zinc"}\n{"title": \n', "line 2, column 10", "not valid JSON"),
        ("title,pmid\nZinc,1\nIron,3.09E+07\n", "line 3", "rounded the pmid"),
        ("title,pmid\nZinc,1\nTotal,1\n", "line 3", "row of totals"),
        ('{"title": "Zinc"}\n[1]', "line 2", "not a JSON object"),
    ],
)
def test_a_bad_record_is_skipped_with_its_place_and_the_rest_is_read(tmp_path, content, place, cause):
    skipped, record = sorted(read_all(tmp_path, content), key=lambda each: not isinstance(each, Skipped))
    assert (skipped.place, record.title) == (place, "Zinc")
    assert cause in skipped.reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(), "no text"),
        (pdf((9, "Page 1")), "no text"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "no format that holds papers"),
        ("Study,Summary\nZinc,It works.\n", "--column title="),
        (workbook(one=[["Study"], ["Zinc"]]), "--column title="),
        (workbook(one=[["Title"], ["Zinc"]])[:-40], "damaged"),
        ('title,year\n"Zinc,2020\nIron,2021\n', "line 2.*quotation marks"),
        ('```json\n{"title": "Zinc"}\n```', "Take that line out"),
        pytest.param(f'{{"passages": [{{"offset": {"9" * 5000}}}]}}', "does not follow BioC", id="huge number"),
        ("PMID\n123456\n234567\n", "fetch --pmids"),
        ("format-version: 1.2\n\n[Term]\nid: X:1\n", "ontology add"),
        ("<eSearchResult><Count>0</Count></eSearchResult>", "holds no papers"),
        ("1. J. 2020.\n\nZinc\n\nPMID: 1\n\n2. J. 2021.\n\nIron\n\nPMID: 2\n", "format PubMed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_paper_does_not_pass_for_one(tmp_path, content, cause):
    with pytest.raises(FileError, match=f"papers: .*{cause}"):
        read_all(tmp_path, content)


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Smith, John", ["Smith J"]),
        ("Smith, John A Jr; Doe, Curtis A 2nd", ["Smith JA Jr", "Doe CA 2nd"]),
        ("Lim SM, Lau Y; STRATIS Investigators.", ["Lim SM", "Lau Y", "STRATIS Investigators"]),
        ("Dos Santos H.B., Černý D.", ["Dos Santos HB", "Černý D"]),
        ("Jane A. Smith, John Doe, Wei Li", ["Smith JA", "Doe J", "Li W"]),
        ("Smith, Jane and King, M. L., Jr.", ["Smith J", "King ML Jr"]),
        ("Smith, Jane (57201234567); [No author name available]", ["Smith J"]),
    ],
)
def test_lists_of_authors(cell, names):
    assert [name.short for name in map(parse_name, split_names(cell)) if name] == names


def test_markup_goes_but_comparisons_stay():
    assert plain("<jats:p>CO<sub>2</sub> &amp;lt; 5 &nothing; R&D</jats:p>") == "CO2 < 5 &nothing; R&D"
    assert plain("if a<b and c>d") == "if a<b and c>d"


def test_real_files_give_the_counts_that_their_readme_states(real_data):
    rows = re.findall(
        r"(?m)^\| (\w+/\S+) \|.*\| (?:root \w+; )?(.*) \|$", (real_data / "formats/README.md").read_text()
    )
    other = {"csv/embase.csv": 10, "ris/wos_tagged_misnamed.ris": 2}  # its figures count lines there, not records
    assert len(rows) > 70
    for name, stated in (row for row in rows if not row[0].startswith("eutils")):
        counts = re.findall(r"(\d+) (?:entries|documents|rows|PMID lines|TY|articles|books|deleted)", stated)
        records = [read.record for read in read_records(real_data / "formats" / name)]
        assert len(records) == other.get(name, sum(map(int, counts)) or 1), name
        assert all(record.title or record.format == "PubMed XML" for record in records), name


def test_one_real_search_agrees_across_its_five_exports(real_data):
    names = ["ris/embase.ris", "ris/endnote.ris", "ris/zotero.ris", "csv/embase.csv", "csv/zotero.csv"]
    exports = [[read.record for read in read_records(real_data / "formats" / name)] for name in names]
    fields = [sorted((r.doi, r.title, r.abstract, r.authors, r.year, r.volume) for r in own) for own in exports]
    assert all(own == fields[0] for own in fields)


def test_web_of_sciences_table_keeps_a_line_break_within_quotes_and_a_stray_mark(tmp_path):
    rows = ["PT\tAU\tTI\tAB\tPY", 'J\tDoe, J\tZinc\t"One ""a"".\n\nTwo.\nThree."\t2020', 'J\tRoe, R\t"Iron\tText\t2021']
    records = read_all(tmp_path, "\r\n".join(rows))
    assert [(r.title, r.abstract, r.year, r.place) for r in records] == [
        ("Zinc", 'One "a".\nTwo.\nThree.', 2020, "line 2"),
        ('"Iron', "Text", 2021, "line 6"),
    ]


@pytest.mark.parametrize("name", ["papers.xls", "papers.ods"])
def test_older_and_open_workbooks(name):
    [read] = read_records(Path(__file__).parents[1] / "fixtures" / "workbooks" / name)
    assert_is_the_sample(read.record)
    assert read.record.published == ("2021-06-21",)


@pytest.mark.parametrize("start", ["%@article", "article"])
def test_a_bibtex_entry_takes_no_field_from_one_that_is_commented_out(tmp_path, start):
    [record] = read_all(tmp_path, f"@article{{a,\n title={{Zinc}}\n}}\n\n{start}{{b,\n doi={{10.1000/iron}},\n}}\n")
    assert (record.title, record.doi) == ("Zinc", "")
