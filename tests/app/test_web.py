import io
import runpy
import shutil
from pathlib import Path

import bioc
import owlready2
import pytest
import rdflib
from bioc import biocjson, biocxml, pubtator
from openapi_spec_validator import validate
from playwright.sync_api import expect, sync_playwright
from rdflib.namespace import OWL, RDF, RDFS
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, TURTLE, URLENCODED, SPARQLWrapper

from ontology.store.schema import LL
from tests.conftest import HOSTILE
from tests.world import CANCER, ZINC

TEXT = "😀 Zinc and TP53 in mice\nBreast cancer was seen."


def test_search_answers_get_and_post_alike(client):
    answer = client.get(f"/api/search?q=zinc&concept={CANCER}&concept={ZINC}&limit=3&method=&syntax=").json
    assert answer == client.post("/api/search", json={"q": "zinc", "concept": [CANCER, ZINC], "limit": 3}).json
    assert answer.keys() >= {"total", "syntax", "support", "interpretation", "results", "facets", "generation"}
    assert answer["results"][0].keys() >= {"id", "source_ids", "title", "abstract", "year", "score"}
    assert answer["facets"][0]["values"][0].keys() == {"concept", "label", "count"}
    assert (len(answer["results"]), answer["syntax"]) == (3, "question")


@pytest.mark.parametrize(
    ("method", "address", "body", "status", "cause"),
    [
        ("GET", "/api/search?limit=ten", None, 400, "limit"),
        ("GET", "/api/search?offset=-1", None, 400, "offset"),
        ("GET", "/api/search?method=magic", None, 400, "hybrid, facet or bm25"),
        ("GET", "/api/search?concept=MESH:D999", None, 400, "no concept 'MESH:D999'"),
        ("POST", "/api/search", "[]", 400, "JSON object"),
        ("POST", "/api/search", '{"q": 5}', 400, "q:"),
        ("POST", "/api/annotate", "{}", 400, "text"),
        ("POST", "/api/annotate", '{"text": "\\ud800"}', 400, "JSON object"),
        ("POST", "/api/annotate", '{"text": "a", "format": "doc"}', 400, "format"),
        ("GET", "/api/similarity?a=zinc", None, 400, "each term"),
        ("GET", "/api/similarity?a=zinc&b=lead&measure=x", None, 400, "measure"),
        ("GET", "/api/papers/pmid:0", None, 404, "no paper"),
        ("GET", "/api/annotate", None, 405, "method"),
    ],
)
def test_a_bad_request_gets_its_reason_as_json(client, method, address, body, status, cause):
    response = client.open(address, method=method, data=body)
    assert response.status_code == status
    assert cause in response.json["error"]


def test_annotate_gives_offsets_in_code_points_and_each_equal_concept(client):
    found = client.post("/api/annotate", json={"text": TEXT}).json
    assert all(TEXT[m["start"] : m["end"]] == m["text"] for m in found["mentions"])
    genes = {m["concept"]: m["organism"] for m in found["mentions"] if m["text"] == "TP53"}
    assert genes == dict.fromkeys(["MESH:D016159", "OGG:3000007157", "PR:P04637"], "MESH:D051379")
    assert {topic["concept"] for topic in found["topics"]} == {m["concept"] for m in found["mentions"]}


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n\r\n"), "E. coli needs zinc. So do mice.", "\nZinc"])
def test_annotations_read_back_in_another_parser(client, text):
    def annotated(format_):
        return client.post("/api/annotate", json={"text": text, "format": format_})

    expected = [(m["start"], m["text"], m["concept"]) for m in annotated("json").json["mentions"]]
    assert expected
    [document] = pubtator.loads(annotated("pubtator").text)
    assert [(a.start, a.text, a.id) for a in document.annotations] == expected
    for collection in (biocxml.load(io.BytesIO(annotated("bioc").data)), biocjson.loads(annotated("bioc-json").text)):
        bioc.validate(collection)
        found = [a for passage in collection.documents[0].passages for a in passage.annotations]
        assert [(a.total_span.offset, a.text, a.infons["identifier"]) for a in found] == expected


def test_openapi_describes_every_api_route_and_its_answer(client):
    document = client.get("/api/openapi.json").json
    validate(document)
    routes = {rule.rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/api/")}
    assert {path.replace("{id}", "<path:id_>") for path in document["paths"]} == routes - {"/api/openapi.json"}
    assert document["components"]["schemas"]["Answer"]["properties"].keys() == client.get("/api/search").json.keys()


def test_another_sites_name_is_refused_until_the_owner_allows_it(client, monkeypatch):
    assert client.get("/api/search", headers={"Host": "papers.example"}).status_code == 400
    monkeypatch.setenv("LITLATTICE_HOSTS", "papers.example")
    assert client.get("/api/search", headers={"Host": "papers.example:8000"}).status_code == 200


def test_wsgi_serves_the_library_in_the_environment(library, monkeypatch):
    monkeypatch.setenv("LITLATTICE_LIBRARY", str(library.folder))
    app = runpy.run_path(Path(__file__).parents[2] / "wsgi.py")["app"]
    assert app.test_client().get("/healthz").json == {"status": "ok", "generation": library.published().name}


def test_the_server_listens_on_loopback(server):
    assert server.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(("method", "form"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper_queries_the_running_endpoint(server, method, form):
    endpoint = SPARQLWrapper(f"{server}/sparql", returnFormat=JSON)
    endpoint.setMethod(method)
    endpoint.setRequestMethod(form)
    endpoint.setQuery('SELECT ?title { ?paper ll:sourceId "hostile" ; dcterms:title ?title }')
    assert endpoint.queryAndConvert()["results"]["bindings"][0]["title"]["value"] == HOSTILE["title"]
    endpoint.setQuery("CONSTRUCT WHERE { ?paper a ll:Paper }")
    endpoint.setReturnFormat(TURTLE)
    assert len(rdflib.Graph().parse(data=endpoint.queryAndConvert())) == 301


def test_the_endpoint_takes_no_updates(client):
    assert client.post("/sparql", data={"update": "CLEAR ALL"}).status_code == 403
    assert client.post("/sparql", data="CLEAR ALL", content_type="application/sparql-update").status_code == 403
    assert client.post("/sparql", data={"query": "CLEAR ALL"}).status_code == 400


def test_rdflib_finds_the_whole_lattice_in_the_export(client, snapshot):
    graph = rdflib.Graph().parse(data=client.get("/export/ontology.owl").data, format="xml")

    def degrees(annotation):
        return {
            (str(graph.value(axiom, OWL.annotatedSource)), str(graph.value(axiom, OWL.annotatedTarget))): float(degree)
            for axiom, degree in graph.subject_objects(rdflib.URIRef(LL + annotation))
        }

    mint, concepts = snapshot.mint, [each.concept for each in snapshot.knowledge.classes]
    members = {(mint.paper(p), mint.lattice_class(c.intent)): mu for c in concepts for p, mu in c.extent.items()}
    order = {(mint.lattice_class(c.intent), mint.lattice_class(p)): e for c in concepts for p, e in c.parents.items()}
    assert (degrees("membership"), degrees("similarity")) == (members, order)
    assert all((rdflib.URIRef(paper), RDF.type, rdflib.URIRef(class_)) in graph for paper, class_ in members)
    assert (None, RDFS.label, rdflib.Literal(HOSTILE["title"])) in graph


def test_owlready2_loads_the_export(client, snapshot):
    export, world = client.get("/export/ontology.owl").data, owlready2.World()
    world.get_ontology("urn:test").load(fileobj=io.BytesIO(export), format="rdfxml")
    pair = next(each for each in snapshot.knowledge.classes if len(each.concept.intent) == 2)
    class_ = world[snapshot.mint.lattice_class(pair.concept.intent)]
    assert class_.label == [pair.label]
    assert {paper.iri for paper in class_.instances()} == set(map(snapshot.mint.paper, pair.concept.extent))
    assert len(class_.equivalent_to[0].Classes) == 3  # a paper, about one topic and about the other


@pytest.fixture
def page():
    if not (chromium := next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        problems = []
        page.on("console", lambda message: problems.append(message.text))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        yield page
        assert problems == []


def test_chromium_searches_and_clicks_a_facet(page, server):
    page.goto(server)
    expect(page.locator("#total")).to_have_text("301 papers")
    page.get_by_label("Question").fill("zinc and cancer")
    page.keyboard.press("Enter")
    expect(page.locator(".reading .chip")).to_have_text(["Zinc", "Neoplasms"])
    unfiltered = page.locator("#total").inner_text()

    value = page.locator(".facet a", has_text="Cadmium")
    count = value.locator(".count").inner_text()
    assert f"{count} papers" != unfiltered
    value.click()
    expect(page.locator("#total")).to_have_text(f"{count} papers")
    page.get_by_label("Remove the filter Cadmium").click()
    expect(page.locator("#total")).to_have_text(unfiltered)
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pages")).to_contain_text("21–")


def test_text_from_papers_and_questions_stays_text(page, server):
    page.goto(f'{server}/?q=xylophone "><b>')
    expect(page.locator(".results h2")).to_have_text([HOSTILE["title"]])
    expect(page.get_by_label("Question")).to_have_value('xylophone "><b>')
    assert page.locator("main script, main img, b").count() == 0
