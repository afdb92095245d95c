import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pyoxigraph as ox
import pytest
import rdflib
from rdflib.compare import isomorphic
from rdflib.namespace import DCTERMS, RDF, VOID
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, TURTLE, URLENCODED, XML, SPARQLWrapper

from app import changes
from app.web import create_app
from ontology.store.description import SD
from ontology.store.schema import LL
from queries.sparql import runner
from queries.sparql.messages import GRAPH_TYPES, TABLE_TYPES, Limits
from tests.conftest import HOSTILE
from tests.world import ZINC, write_papers

TITLE = 'SELECT ?title { ?paper ll:sourceId "hostile" ; dcterms:title ?title }'
PAPER = 'CONSTRUCT { ?paper ?p ?o } { ?paper ll:sourceId "hostile" ; ?p ?o }'
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
BROWSER = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}


def ask(client, query, accept="*/*", **parameters):
    return client.get("/sparql", query_string={"query": query, **parameters}, headers={"Accept": accept})


def graph_of(response):
    assert response.status_code == 200, response.text
    return rdflib.Graph().parse(data=response.data, format=response.mimetype)


@pytest.mark.parametrize(("method", "form"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper(server, method, form):
    endpoint = SPARQLWrapper(f"{server}/sparql", returnFormat=JSON)
    endpoint.setMethod(method)
    endpoint.setRequestMethod(form)
    endpoint.setQuery(TITLE)
    assert endpoint.queryAndConvert()["results"]["bindings"][0]["title"]["value"] == HOSTILE["title"]
    endpoint.setQuery("CONSTRUCT WHERE { ?paper a ll:Paper }")
    endpoint.setReturnFormat(TURTLE)
    assert len(rdflib.Graph().parse(data=endpoint.queryAndConvert())) == 301
    endpoint.setReturnFormat(XML)
    assert len(endpoint.queryAndConvert()) == 301
    endpoint.addDefaultGraph("urn:litlattice:graph:lattice")
    assert len(endpoint.queryAndConvert()) == 0


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflibs_store(server, method):
    store = SPARQLStore(f"{server}/sparql", method=method)
    for graph in (rdflib.Dataset(store), rdflib.Graph(store, rdflib.URIRef("urn:litlattice:graph:papers"))):
        assert len(list(graph.subjects(RDF.type, rdflib.URIRef(f"{LL}Paper")))) == 301
        assert [str(title) for (title,) in graph.query(TITLE)] == [HOSTILE["title"]]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on the PATH")
def test_curl(server):
    command = ["curl", "-sS", "--noproxy", "*", "-H", "Accept: text/csv", "--data-urlencode", "query=ASK {}"]
    assert subprocess.check_output([*command, f"{server}/sparql"], text=True).strip() == "true"


def test_a_federated_query_from_another_oxigraph(server):
    store = ox.Store()
    store.add(ox.Quad(ox.NamedNode("urn:mine"), ox.NamedNode("urn:cites"), ox.Literal("hostile")))
    remote = f"?paper <{LL}sourceId> ?id ; <{DCTERMS.title}> ?title"
    rows = store.query(f"SELECT ?title {{ <urn:mine> <urn:cites> ?id SERVICE <{server}/sparql> {{ {remote} }} }}")
    assert [row["title"].value for row in rows] == [HOSTILE["title"]]


@pytest.mark.parametrize("media_type", TABLE_TYPES.values())
def test_each_format_of_tables(client, media_type):
    response = ask(client, TITLE, f"text/html, {media_type}; charset=utf-8; q=0.5, */*; q=0.1")
    assert response.mimetype == media_type
    rows = rdflib.query.Result.parse(rdflib.parser.BytesIO(response.data), content_type=media_type)
    assert [str(title) for (title,) in rows] == [HOSTILE["title"]]


@pytest.mark.parametrize("media_type", GRAPH_TYPES.values())
def test_each_format_of_graphs(client, media_type):
    response = ask(client, PAPER, media_type)
    assert response.mimetype == media_type
    assert isomorphic(graph_of(response), graph_of(ask(client, PAPER)))
    assert (None, DCTERMS.title, rdflib.Literal(HOSTILE["title"])) in graph_of(response)


def test_dataset_parameters_override_the_query(client):
    papers, lattice = "urn:litlattice:graph:papers", "urn:litlattice:graph:lattice"
    assert ask(client, f"ASK FROM <{lattice}> {{ ?p a ll:Paper }}", **{"default-graph-uri": papers}).json["boolean"]
    named = ask(client, "SELECT DISTINCT ?g { GRAPH ?g { ?s a ?t } }", **{"named-graph-uri": [papers, lattice]})
    assert {row["g"]["value"] for row in named.json["results"]["bindings"]} == {papers, lattice}


@pytest.mark.parametrize(
    ("status", "request_"),
    [
        (400, {"data": {"query": "SELECT"}}),
        (400, {"data": {"query": "CLEAR ALL"}}),
        (400, {"data": {"query": ["ASK {}", "ASK {}"]}}),
        (400, {"data": {"query": "ASK {}", "default-graph-uri": "no iri"}}),
        (400, {"data": b"ASK {} # \xff", "content_type": "application/sparql-query"}),
        (400, {"method": "GET", "query_string": {"q": "ASK {}"}}),
        (403, {"data": {"update": "CLEAR ALL"}}),
        (403, {"data": "CLEAR ALL", "content_type": "application/sparql-update"}),
        (403, {"data": {"query": "ASK { SERVICE <urn:x> {} }"}}),
        (405, {"method": "PUT"}),
        (406, {"data": {"query": "ASK {}"}, "headers": {"Accept": "text/turtle"}}),
        (406, {"data": {"query": PAPER}, "headers": {"Accept": "text/csv"}}),
        (413, {"data": {"query": "ASK {}" + " " * Limits().query_characters}}),
        (415, {"data": "ASK {}", "content_type": "text/plain"}),
    ],
)
def test_status_codes(client, status, request_):
    response = client.open("/sparql", **{"method": "POST", **request_})
    assert (response.status_code, response.mimetype) == (status, "text/plain")


def test_a_result_past_the_limit_is_an_error(library):
    response = ask(create_app(library, Limits(result_bytes=1000)).test_client(), "SELECT * { ?s ?p ?o }")
    assert (response.status_code, response.text[:24]) == (422, "The result is larger tha")


def test_queries_do_not_queue_behind_runaways_and_search_goes_on(library, monkeypatch):
    monkeypatch.setattr(runner, "PATIENCE_SECONDS", 0.3)
    app = create_app(library, Limits(seconds=2))
    app.test_client().get("/healthz")
    with ThreadPoolExecutor() as pool:
        runaways = [pool.submit(ask, app.test_client(), ENDLESS) for _ in range(runner.WORKERS)]
        time.sleep(0.2)
        refused = ask(app.test_client(), "ASK {}")
        assert (refused.status_code, refused.retry_after is not None) == (429, True)
        assert app.test_client().get("/api/search?q=zinc").json["total"]
        assert [runaway.result().status_code for runaway in runaways] == [422] * runner.WORKERS


@pytest.mark.parametrize("media_type", GRAPH_TYPES.values())
def test_the_service_describes_itself_with_true_counts(client, snapshot, media_type):
    graph = graph_of(client.get("/sparql", headers={"Accept": media_type}))
    store = ox.Store.read_only(str(snapshot.store))
    assert (None, SD.endpoint, rdflib.URIRef("http://localhost/sparql")) in graph
    union = next(graph.objects(None, SD.defaultGraph))
    assert int(graph.value(union, VOID.triples)) == len(store)
    assert {str(name): int(graph.value(name, VOID.triples)) for name in graph.objects(None, SD.name)} == {
        name.value: len(list(store.quads_for_pattern(None, None, None, name))) for name in store.named_graphs()
    }
    papers = graph.value(predicate=VOID["class"], object=rdflib.URIRef(f"{LL}Paper"))
    assert int(graph.value(papers, VOID.entities)) == 301


def test_other_origins_read_only_once_they_are_named(client, monkeypatch):
    def allowed(origin, method="GET"):
        return client.open("/sparql?query=ASK{}", method=method, headers={"Origin": origin}).access_control_allow_origin

    assert allowed("https://lab.example") is None
    monkeypatch.setenv("LITLATTICE_ORIGINS", "https://Lab.example/, http://localhost:3000")
    assert allowed("https://lab.example") == allowed("https://lab.example", "OPTIONS") == "https://lab.example"
    assert allowed("https://lab.example.org") is allowed("null") is None


def test_each_kind_of_minted_iri_resolves(client, snapshot):
    kinds = {}
    for quad in ox.Store.read_only(str(snapshot.store)):
        if (iri := quad.subject.value).startswith(snapshot.mint.base):
            address = urlsplit(iri)
            role = address.fragment.partition("-")[0] if "/class/" in iri else bool(address.fragment)
            kinds[address.path.split("/")[2], role, "%" in address.path] = address
    assert len(kinds) >= 8  # with the paper whose DOI has to be escaped
    for address in kinds.values():
        for media_type in GRAPH_TYPES.values():
            graph = graph_of(client.get(address.path, headers={"Accept": media_type}))
            assert (rdflib.URIRef(address.geturl()), None, None) in graph
        assert client.get(address.path, headers=BROWSER, follow_redirects=True).status_code == 200
    assert (None, RDF.type, rdflib.OWL.Ontology) in graph_of(client.get("/id/ontology", follow_redirects=True))
    assert (None, rdflib.RDFS.label, rdflib.Literal("Zinc")) in graph_of(client.get(f"/id/concept/{ZINC}"))


def test_a_browser_is_sent_to_a_page(client, snapshot):
    paper = urlsplit(snapshot.mint.paper(snapshot.knowledge.papers[0].id)).path
    for path in (
        paper,
        urlsplit(snapshot.mint.lattice_class(())).path,
        f"/id/concept/{ZINC}",
        "/id/ontology",
        "/sparql",
    ):
        assert client.get(path, headers=BROWSER).status_code == 303
        assert client.get(path, headers=BROWSER, follow_redirects=True).mimetype == "text/html"


@pytest.mark.parametrize("path", ["paper/pmid:0", "class/0> ?p ?o } #", "record/%25", "concept/MESH:D0"])
def test_an_iri_that_was_never_minted_is_not_found(client, path):
    assert client.get(f"/id/{path}").status_code == 404


def test_a_superseded_iri_leads_to_the_new_one(blank, tmp_path):
    rows = [{"title": "Zinc", "doi": "10.1000/x"}, {"title": "Zinc", "doi": "10.1000/x", "pmid": 5}]
    changes.add_papers(blank, [write_papers(tmp_path / "p.jsonl", rows)])
    assert create_app(blank).test_client().get("/id/paper/doi:10.1000%2Fx").location == "/id/paper/pmid:5"
