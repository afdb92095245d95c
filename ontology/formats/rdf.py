"""OWL ontologies in RDF/XML or Turtle, read as a stream of triples. Imports are not followed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from corpus.errors import FormatError
from corpus.files import Stream, head
from ontology.formats.parsed import HUMAN_GENE, Parsed, protein_symbol
from ontology.terms import OBO, Term, curie_of

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
_DC = "http://purl.org/dc/elements/1.1/"
_DCTERMS = "http://purl.org/dc/terms/"
_PART_OF = f"{OBO}BFO_0000050"

# What each predicate says. All others are dropped as they stream by.
_MEANINGS = {
    f"{_RDF}type": "type",
    f"{_RDFS}label": "label",
    f"{_RDFS}subClassOf": "parent",
    f"{OBO}IAO_0000115": "definition",
    f"{_DC}description": "description",
    f"{_IN_OWL}hasExactSynonym": "synonym",
    f"{_IN_OWL}hasNarrowSynonym": "synonym",
    f"{_IN_OWL}hasRelatedSynonym": "alias",
    f"{OBO}IAO_0000118": "alternative",
    f"{_IN_OWL}hasAlternativeId": "former id",
    f"{_OWL}deprecated": "deprecated",
    f"{OBO}IAO_0100001": "replacement",
    f"{_OWL}onProperty": "property",
    f"{_OWL}someValuesFrom": "filler",
    f"{_OWL}versionInfo": "version",
    f"{_OWL}versionIRI": "version IRI",
    f"{_DC}title": "title",
    f"{_DCTERMS}title": "title",
    f"{_DCTERMS}license": "licence",
}
_CONCEPT_TYPES = {f"{_OWL}Class", f"{_RDFS}Class"}
_TYPES = {*_CONCEPT_TYPES, f"{_OWL}Ontology"}

Facts = defaultdict[str, list[str]]


def recognises(head: str) -> bool:
    return _is_xml(head) or bool(re.search(r"^\s*(@?prefix\s|<\S+>\s+<\S+>\s)", head, re.I | re.MULTILINE))


def read(stream: Stream) -> Parsed:
    syntax = ox.RdfFormat.RDF_XML if _is_xml(head(stream)) else ox.RdfFormat.TURTLE
    try:
        return from_triples(ox.parse(stream, syntax, base_iri="urn:litlattice:local:", lenient=True))
    except SyntaxError as error:
        raise FormatError(f"the {syntax.name} is cut short or malformed ({error}). Get it again.") from error


def from_triples(triples: Iterable[ox.Quad | ox.Triple]) -> Parsed:
    statements = _statements(triples)

    def facts_of(subject: str) -> Facts:
        facts = Facts(list)
        for meaning, value in statements.get(subject, ()):
            facts[meaning].append(value)
        return facts

    def parents(facts: Facts) -> Iterator[str]:
        for parent in facts["parent"]:
            if not parent.startswith("_:"):
                yield parent
            elif (restriction := facts_of(parent))["property"] == [_PART_OF]:
                yield from restriction["filler"]

    parsed = Parsed()
    for subject in statements:
        facts = facts_of(subject)
        if f"{_OWL}Ontology" in facts["type"]:
            parsed.iri, parsed.title, parsed.licence = subject, _one(facts["title"]), _one(facts["licence"])
            parsed.version = _one(facts["version"] or facts["version IRI"])
        elif subject.startswith("_:") or _CONCEPT_TYPES.isdisjoint(facts["type"]):
            continue
        elif {"true", "1"} & set(facts["deprecated"]):
            parsed.replacements.update((curie_of(subject), curie_of(new)) for new in facts["replacement"])
        elif facts["label"]:  # a class without one is only declared here, and defined elsewhere
            parsed.add(subject, _term(curie_of(subject), facts, tuple(map(curie_of, parents(facts)))))
    return parsed


def _statements(triples: Iterable[ox.Quad | ox.Triple]) -> dict[str, list[tuple[str, str]]]:
    statements = defaultdict(list)
    for triple in triples:
        if not (meaning := _MEANINGS.get(triple.predicate.value)):
            continue
        value = triple.object
        if isinstance(value, ox.Literal) and not (value.language or "en").startswith("en"):
            continue
        if meaning != "type" or _text(value) in _TYPES:
            statements[_text(triple.subject)].append((meaning, _text(value)))
    return statements


def _term(id_: str, facts: Facts, parents: tuple[str, ...]) -> Term:
    label = _one(facts["label"])
    synonyms, aliases, symbol = [*facts["label"], *facts["synonym"]], facts["alias"], ""
    if id_.startswith("OGG:"):  # the label is the symbol, and the description is the full name
        synonyms, aliases = synonyms + facts["description"], aliases + facts["alternative"]
        symbol = label if id_.startswith("OGG:3") and any(map(HUMAN_GENE.fullmatch, parents)) else ""
    else:
        synonyms += facts["alternative"]
    if id_.startswith("PR:") and label.endswith("(human)"):
        symbol = _one(filter(None, (protein_symbol(label, name) for name in synonyms if name.startswith("h"))))
    return Term(
        id=id_,
        label=label,
        definition=_one(facts["definition"]),
        synonyms=tuple(synonyms),
        aliases=tuple(aliases),
        parents=parents,
        symbol=symbol,
        former_ids=tuple(facts["former id"]),
    )


def _is_xml(head: str) -> bool:
    return head.startswith("<") and bool(re.search(r"<(\w+:)?RDF\b", head))


def _text(node: ox.NamedNode | ox.BlankNode | ox.Literal | ox.Triple) -> str:
    return node.value if isinstance(node, ox.NamedNode | ox.Literal) else str(node)


def _one(values: Iterable[str]) -> str:
    return min(values, default="")
