"""Each page's main task, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.conftest import HOSTILE
from tests.world import CANCER, ZINC

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
BOX = "Question or strategy"


def expect_total(page, count):
    expect(page.locator("#total")).to_have_text(re.compile(rf"^{count} papers?$"))


def count_in(link):
    return int(re.findall(r"\d+", link.text_content())[-1])


def test_a_question_is_completed_asked_explained_and_reread(new_page, barriers):
    page = new_page()
    page.keyboard.type("zinc and breast ne")
    expect(page.get_by_role("option")).to_have_text([re.compile("Breast Neoplasms")])
    assert barriers(page) == []
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    chips = page.locator("#reading .menu summary")
    expect(chips).to_have_text(["Zinc", "Breast Neoplasms"])

    page.get_by_text("Why this paper?").first.click()
    expect(page.locator(".reasons")).to_contain_text("Memberships in the lattice")
    page.reload()  # the address has it
    expect(page.locator(".reasons")).to_have_count(1)
    chips.last.click()
    assert barriers(page) == []
    page.get_by_role("link", name="Swap for Neoplasms").click()
    expect(chips).to_have_text(["Zinc", "Neoplasms"])
    page.get_by_label("Drop Zinc").click()
    expect(chips).to_have_text(["Neoplasms"])
    page.get_by_label("Restore Zinc").click()
    expect(chips).to_have_text(["Zinc", "Neoplasms"])


@pytest.mark.parametrize("has_script", [True, False])
def test_facets_are_searched_opened_combined_and_excluded(new_page, site, has_script):
    page = new_page(java_script_enabled=has_script)
    page.get_by_label("Find a filter").fill("metals heavy")
    page.keyboard.press("Enter")
    mesh = page.locator("#facet-mesh")
    mesh.get_by_label("Below Metals, Heavy").click()
    for metal in ("Zinc", "Cadmium"):
        mesh.get_by_label(f"Tick {metal}", exact=True).check()
    mesh.get_by_role("button", name="Any").click()
    expect_total(page, either := site.get("/api/search?concept=MESH:D019216").json["total"])

    cadmium = count_in(mesh.get_by_role("link", name=re.compile(r"^Cadmium \d")))
    mesh.get_by_label("Tick Cadmium").check()
    mesh.get_by_role("button", name="Exclude").click()
    expect_total(page, either - cadmium)
    page.get_by_role("link", name="Clear all").click()
    expect_total(page, 341)


def test_searching_filtering_and_paging_work_by_keyboard_on_a_phone_without_script(new_page):
    page = new_page(java_script_enabled=False, **PHONE)
    page.get_by_label(BOX).fill("cancer")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Next").press("Enter")
    expect(page.locator(".pager")).to_contain_text("21–")
    page.get_by_role("link", name="Filters").press("Enter")
    value = page.locator("#facet-lattice .value").first
    count = count_in(value)
    value.press("Enter")
    expect_total(page, count)
    expect(page.locator("#facets")).to_be_hidden()
    page.get_by_role("link", name="Oldest").press("Enter")
    expect(page.get_by_role("link", name="Oldest")).to_have_attribute("aria-current", "true")
    years = [int(text) for text in page.locator(".citation span:last-child").all_text_contents()]
    assert years == sorted(years)


def test_a_pasted_strategy_keeps_its_lines_and_gets_a_short_address(new_page, site):
    strategy = "\nOR ".join([*(f'"unheard of {number}"[tiab]' for number in range(200)), "cadmium[ti]"])
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", strategy)
    page.keyboard.press("Control+V")
    page.get_by_role("button", name="Search").click()
    expect_total(page, site.get("/api/search?q=cadmium[ti]").json["total"])
    expect(page.get_by_label(BOX)).to_have_value(strategy)
    assert len(page.url) < 80


def test_the_hits_are_exported(new_page):
    page = new_page("/?q=zinc[ti]&without=type:Review")
    count = count_in(page.locator("#total"))
    page.locator("main").get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="RIS For").click()
    assert download.value.path().read_text(encoding="utf-8").count("\nER  -") == count


def test_a_paper_leads_to_a_concept_the_lattice_and_back_to_papers(new_page):
    page = new_page("/?q=zinc[ti] NOT oxide[tiab] AND smith[au]")
    page.locator(".results h2 a").first.click()
    expect(page.get_by_role("link", name="PubMed")).to_have_attribute("href", re.compile(r"nih\.gov/1000\d\d/$"))
    expect(page.locator(".papers li")).to_have_count(6)
    page.locator("#abstract .chemical[title=Zinc]").first.click()
    expect(page.locator("article")).to_contain_text("A metallic element that enzymes need.")
    page.get_by_role("link", name="In the lattice").click()
    page.locator(".hasse").get_by_label("Cadmium + Zinc", exact=True).click()
    expect(page.locator("h1")).to_have_text("Cadmium + Zinc")
    count = count_in(size := page.locator(".focus .size"))
    size.click()
    expect_total(page, count)


def test_the_map_is_drawn_downloaded_and_opened(new_page):
    page = new_page("/map")
    page.get_by_label("Columns").select_option(label="Study type")
    page.get_by_role("button", name="Draw").click()
    page.get_by_label(BOX).fill("cancer")
    page.keyboard.press("Enter")
    expect(page.locator(".lead")).to_contain_text("that mention Neoplasms")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert "Review" in download.value.path().read_text(encoding="utf-8-sig").splitlines()[0]
    count = count_in(cell := page.locator("td a").first)
    cell.click()
    expect_total(page, count)


def test_terms_are_compared_and_a_text_is_annotated(new_page, site):
    page = new_page("/similarity")
    page.get_by_label("First term").fill("zinc")
    page.get_by_label("Second term").fill("cadmium")
    page.keyboard.press("Enter")
    scores = site.get("/api/similarity?a=zinc&b=cadmium").json["measures"].values()
    expect(page.locator("#scores .degree")).to_have_text([f"{score:.2f}" for score in scores])
    page.get_by_role("link", name="Annotate").click()
    page.get_by_label("Text to annotate").fill("😀 <b>Zinc</b> in mice\nTP53 was low.")
    page.get_by_role("button", name="Annotate").click()
    expect(page.locator("#annotated a")).to_have_text(["Zinc", "mice", "TP53"])


def test_a_search_runs_as_sparql_in_yasgui(new_page):
    page = new_page(f"/?concept={ZINC}&without={CANCER}")
    count = count_in(page.locator("#total"))
    page.get_by_role("link", name="As SPARQL").click()
    expect(page.locator(".yasr_response_chip")).to_contain_text(f"{count} results", timeout=15_000)
    page.locator("#answer a.iri").first.click()
    expect(page.locator("#abstract")).to_contain_text("zinc")

    page.go_back()
    page.locator("#editor .CodeMirror").click()
    page.keyboard.press("Control+A")
    page.keyboard.type('SELECT * { ?c skos:altLabel "xylophone" ; skos:definition ?text }')
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#answer tbody")).to_contain_text("<script>alert(1)</script>")
    expect(page.locator("#answer tbody [href], #answer script")).to_have_count(0)
    page.reload()
    expect(page.locator("#editor")).to_contain_text("xylophone")


def test_the_library_gives_downloads_and_the_api_can_be_read(new_page):
    page = new_page("/library")
    with page.expect_download() as download:
        page.get_by_role("link", name="OWL").click()
    assert b"owl:Class" in download.value.path().read_bytes()
    page.get_by_role("link", name="API", exact=True).click()
    page.get_by_text("/api/support").click()
    page.get_by_role("link", name="Support", exact=True).click()
    expect(page.locator(":target")).to_contain_text("by_year")


def test_text_from_papers_ontologies_and_questions_stays_text(new_page):
    page = new_page('/?q=xylophone "><b>&reasons=true')
    expect(page.locator(".results h2").first).to_have_text(HOSTILE["title"])
    expect(page.get_by_label(BOX)).to_have_value('xylophone "><b>')
    for link in (".results h2 a", "#abstract a", "text=In the lattice", "text=Evidence map"):
        expect(page.locator("main script, main img, b")).to_have_count(0)
        page.locator(link).first.click()
        page.wait_for_load_state()


@pytest.mark.parametrize(
    "path",
    [
        f"/?q=zinc&any={CANCER}&without=type:Review&limit=3",
        "/facets/mesh",
        "/export",
        "/map",
        "/papers/pmid:100004",
        f"/concepts/{CANCER}",
        f"/lattice?concept={ZINC}",
        "/similarity?a=zinc&b=lead",
        "/annotate?text=Zinc and TP53 in breast cancer of mice",
        "/query?example=narrower",
        "/library",
        "/api",
    ],
)
def test_a_page_has_no_serious_barrier_by_day_or_on_a_phone_by_night(new_page, barriers, path):
    page = new_page(path)
    if path.startswith("/query"):
        page.locator("#answer td").first.wait_for()
    assert barriers(page) == []
    page.set_viewport_size(PHONE["viewport"])
    page.emulate_media(color_scheme="dark")
    assert barriers(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
