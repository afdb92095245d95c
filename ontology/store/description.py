"""Descriptions in RDF: of one resource, and of the SPARQL service with its dataset's counts in VoID."""

from collections.abc import Iterable
from importlib.resources import files

from rdflib import DCTERMS, OWL, RDF, VOID, BNode, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontology.store.schema import LL, PREFIXES, Minter, expanded, ontology_graph
from ontology.vocabulary import Loaded

SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
FORMATS = Namespace("http://www.w3.org/ns/formats/")

_RESULT_FORMATS = (
    *(f"SPARQL_Results_{name}" for name in ("JSON", "XML", "CSV", "TSV")),
    *("Turtle", "N-Triples", "RDF_XML", "JSON-LD"),
)


def resource_query(iri: str) -> str:
    return files(__package__).joinpath("resource.rq").read_text(encoding="utf-8") % iri


def service_description(
    endpoint: str, generation: str, mint: Minter, counts: bytes, papers: int, classes: int, ontologies: Iterable[Loaded]
) -> Graph:
    """`counts` is the graph of that name, in N-Triples."""
    graph = Graph().parse(data=counts, format="nt")
    for prefix, namespace in (PREFIXES | {"sd": SD, "formats": FORMATS}).items():
        graph.bind(prefix, namespace)

    def state(subject: Node, *pairs: tuple[Node, Node]) -> Node:
        for predicate, value in pairs:
            graph.add((subject, predicate, value))
        return subject

    triples = {name: int(str(number)) for name, number in graph.subject_objects(VOID.triples)}
    triples[URIRef(expanded("graph:counts"))] = len(triples)
    for name, number in triples.items():
        state(name, (RDF.type, SD.Graph), (VOID.triples, Literal(number)))
    for loaded in ontologies:
        name = URIRef(ontology_graph(loaded.release.name))
        state(name, (DCTERMS.title, Literal(loaded.release.title)), (VOID.entities, Literal(loaded.terms)))

    union = state(
        BNode(),
        (RDF.type, SD.Graph),
        (RDF.type, VOID.Dataset),
        (OWL.versionInfo, Literal(generation)),
        (VOID.sparqlEndpoint, URIRef(endpoint)),
        (VOID.uriSpace, Literal(mint.base)),
        (VOID.triples, Literal(sum(triples.values()))),
        *(
            (VOID.classPartition, state(BNode(), (VOID["class"], kind), (VOID.entities, Literal(number))))
            for kind, number in ((URIRef(f"{LL}Paper"), papers), (OWL.Class, classes))
        ),
    )
    named = ((SD.namedGraph, state(BNode(), (SD.name, name), (SD.graph, name))) for name in triples)
    state(
        BNode(),
        (RDF.type, SD.Service),
        (SD.endpoint, URIRef(endpoint)),
        (SD.supportedLanguage, SD.SPARQL11Query),
        (SD.feature, SD.UnionDefaultGraph),
        *((SD.resultFormat, FORMATS[name]) for name in _RESULT_FORMATS),
        (SD.defaultDataset, state(BNode(), (RDF.type, SD.Dataset), (SD.defaultGraph, union), *named)),
    )
    return graph
