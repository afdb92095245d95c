"""The learned ontology as OWL in RDF/XML (De Maio et al., Section 4.3), streamed."""

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from ontology.knowledge import Concepts, LatticeClass, SavedKnowledge
from ontology.store.schema import LL, PREFIXES, Minter, expanded
from ontology.terms import iri_of

_NAMESPACES = " ".join(f'xmlns:{prefix}="{PREFIXES[prefix]}"' for prefix in ("rdf", "rdfs", "owl", "dcterms", "ll"))
_ANNOTATIONS = {
    "membership": "The degree to which a paper belongs to a class (Definition 2).",
    "similarity": "The similarity of a class to its superclass (Definition 4).",
    "matches": "An ontology concept that this class matches.",
    "degree": "The degree of a match (Eq. 3).",
}


def owl_document(knowledge: SavedKnowledge, concepts: Concepts, mint: Minter, generation: str) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF {_NAMESPACES}>\n'
    yield _element(
        "owl:Ontology",
        mint.ontology(),
        _text("dcterms:title", "The ontology that LitLattice learned from a library's papers"),
        _text("owl:versionInfo", f"generation {generation}"),
    )
    yield _element("owl:Class", f"{LL}Paper", _text("rdfs:label", "paper"))
    yield _element("owl:Class", f"{LL}Topic", _text("rdfs:label", "topic"))
    yield _element("owl:ObjectProperty", f"{LL}about", _text("rdfs:label", "about"))
    for name in ("title", "identifier"):
        yield _element("owl:AnnotationProperty", PREFIXES["dcterms"] + name)
    for name, comment in _ANNOTATIONS.items():
        yield _element("owl:AnnotationProperty", LL + name, _text("rdfs:comment", comment))

    topics: set[str] = set()
    for lattice_class in knowledge.classes:
        topics.update(lattice_class.concept.intent)
        yield from _class(lattice_class, mint)
    for topic in sorted(topics):
        label = _text("rdfs:label", concepts.label(topic))
        yield _element("owl:Class", iri_of(topic), label, _link("rdfs:subClassOf", f"{LL}Topic"))
    for paper in knowledge.papers:
        texts = _text("rdfs:label", paper.title or paper.id), _text("dcterms:identifier", paper.id)
        yield _element("owl:NamedIndividual", mint.paper(paper.id), *texts)
    yield "</rdf:RDF>\n"


def _class(lattice_class: LatticeClass, mint: Minter) -> Iterator[str]:
    concept = lattice_class.concept
    iri = mint.lattice_class(concept.intent)
    yield _element("owl:Class", iri, _text("rdfs:label", lattice_class.label), _definition(concept.intent))
    for parent, degree in concept.parents.items():
        yield _weighted(iri, "rdfs:subClassOf", mint.lattice_class(parent), "ll:similarity", degree)
    for matched, degree in lattice_class.matches.items():
        yield _weighted(iri, "ll:matches", iri_of(matched), "ll:degree", degree)
    for paper, degree in concept.extent.items():
        yield _weighted(mint.paper(paper), "rdf:type", iri, "ll:membership", degree)


def _definition(intent: tuple[str, ...]) -> str:
    """A class is the papers that are about some of each topic of its intent."""
    if not intent:
        return _link("owl:equivalentClass", f"{LL}Paper")
    about = _link("owl:onProperty", f"{LL}about")
    parts = (f"<owl:Restriction>{about}{_link('owl:someValuesFrom', iri_of(t))}</owl:Restriction>" for t in intent)
    return (
        '<owl:equivalentClass><owl:Class><owl:intersectionOf rdf:parseType="Collection">'
        f'<rdf:Description rdf:about="{LL}Paper"/>{"".join(parts)}'
        "</owl:intersectionOf></owl:Class></owl:equivalentClass>"
    )


def _weighted(source: str, predicate: str, target: str, annotation: str, degree: float) -> str:
    """An axiom, with its degree as an annotation."""
    return (
        f"{_element('rdf:Description', source, _link(predicate, target))}"
        f"<owl:Axiom>{_link('owl:annotatedSource', source)}{_link('owl:annotatedProperty', expanded(predicate))}"
        f"{_link('owl:annotatedTarget', target)}"
        f'<{annotation} rdf:datatype="{PREFIXES["xsd"]}double">{degree}</{annotation}></owl:Axiom>\n'
    )


def _element(tag: str, iri: str, *children: str) -> str:
    return f"<{tag} rdf:about={quoteattr(iri)}>{''.join(children)}</{tag}>\n"


def _link(tag: str, iri: str) -> str:
    return f"<{tag} rdf:resource={quoteattr(iri)}/>"


def _text(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"
