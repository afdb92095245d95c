"""OBO Graphs JSON, as the RDF statements that it stands for. Only the fields named here are decoded."""

import re
from typing import Literal

import msgspec

from corpus.errors import FormatError
from corpus.files import Stream, text_of
from ontology.formats.owl import add_terms
from ontology.formats.parsed import Parsed
from ontology.formats.statements import DEFINITION, IN_OWL, LABEL, OWL, PART_OF, SUBCLASS_OF, TYPE, Statements
from ontology.terms import iri_of


class _Value(msgspec.Struct):
    val: str | None = None
    pred: str = ""


class _Meta(msgspec.Struct, rename="camel"):
    definition: _Value | None = None
    synonyms: list[_Value] | None = None
    basic_property_values: list[_Value] | None = None
    deprecated: bool | None = None
    version: str | None = None


class _Node(msgspec.Struct):
    id: str
    lbl: str | None = None
    type: Literal["CLASS", "PROPERTY", "INDIVIDUAL", "ONTOLOGY"] | None = None
    meta: _Meta | None = None


class _Edge(msgspec.Struct):
    sub: str
    pred: str
    obj: str


class _Graph(msgspec.Struct):
    id: str | None = None
    meta: _Meta | None = None
    # Left undecoded, so that a bad one costs only itself.
    nodes: list[msgspec.Raw] = []
    edges: list[msgspec.Raw] = []


class _Document(msgspec.Struct):
    graphs: list[_Graph]


_ITEMS: dict[str, type[_Node | _Edge]] = {"node": _Node, "edge": _Edge}


def recognises(head: str) -> bool:
    return head.startswith("{") and bool(re.search(r'"graphs"\s*:\s*\[', head))


def read(stream: Stream, parsed: Parsed) -> None:
    try:
        graphs = msgspec.json.decode(text_of(stream).read(), type=_Document).graphs
    except msgspec.DecodeError as error:
        raise FormatError(f"the JSON is cut short or malformed ({error}). Get it again.") from error
    statements = Statements()
    for graph in graphs:
        if graph.id:
            _add(_Node(graph.id, type="ONTOLOGY", meta=graph.meta), statements)
        for name, items in (("node", graph.nodes), ("edge", graph.edges)):
            for number, item in enumerate(items, start=1):
                try:
                    _add(msgspec.json.decode(item, type=_ITEMS[name]), statements)
                except msgspec.DecodeError as error:
                    parsed.skipped.append(f"{name} {number}: {error}")
    add_terms(statements, parsed)


def _add(item: _Node | _Edge, statements: Statements) -> None:
    if isinstance(item, _Edge):
        if iri_of(item.pred) in ("is_a", "part_of", PART_OF):
            statements.add(iri_of(item.sub), SUBCLASS_OF, iri_of(item.obj))
        return
    meta = item.meta or _Meta()
    stated = [
        (TYPE, OWL + (item.type or "class").capitalize()),
        (LABEL, item.lbl),
        (DEFINITION, meta.definition.val if meta.definition else None),
        (f"{OWL}deprecated", "true" if meta.deprecated else None),
        (f"{OWL}versionIRI", meta.version),
        *((IN_OWL + synonym.pred, synonym.val) for synonym in meta.synonyms or ()),
        *((value.pred, value.val) for value in meta.basic_property_values or ()),
    ]
    for predicate, value in stated:
        if value:
            statements.add(iri_of(item.id), predicate, value)
