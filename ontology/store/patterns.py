"""SPARQL that selects papers, for people to take away and build on."""

from collections.abc import Sequence

from pyoxigraph import Literal

from corpus.text import tidy
from ontology.store.schema import PREFIXES

_ATTRIBUTES = {
    "year": "ll:year",
    "type": "ll:publicationType",
    "journal": "ll:journal",
    "author": "dcterms:creator",
    "source": "dcterms:source",
}
_IDS_ON_A_LINE = 5


def select_papers(lines: Sequence[str]) -> str:
    body = [*lines, "OPTIONAL { ?paper dcterms:title ?title }", "OPTIONAL { ?paper ll:year ?year }"]
    return "SELECT DISTINCT ?paper ?title ?year WHERE {\n" + "".join(f"  {line}\n" for line in body) + "}\n"


def any_paper() -> str:
    return "?paper a ll:Paper ."


def listed(ids: Sequence[str]) -> list[str]:
    rows = (ids[start : start + _IDS_ON_A_LINE] for start in range(0, len(ids), _IDS_ON_A_LINE))
    values = ["  " + " ".join(str(Literal(id_)) for id_ in row) for row in rows]
    return ["VALUES ?id {", *values, "}", "?paper dcterms:identifier ?id ."]


def one_of(commented: Sequence[tuple[str, str]]) -> list[str]:
    """A query of its own, so that each paper comes out once. Oxigraph then joins such parts in one pass."""
    if len(commented) == 1:
        [(pattern, comment)] = commented
        return [f"{{ SELECT DISTINCT ?paper {{ {pattern} }} }}  # {tidy(comment)}"]
    lines = [f"  {'UNION ' * bool(n)}{{ {each} }}  # {tidy(comment)}" for n, (each, comment) in enumerate(commented)]
    return ["{ SELECT DISTINCT ?paper {", *lines, "} }"]


def without(pattern: str, comment: str) -> str:
    return f"MINUS {{ {pattern} }}  # {tidy(comment)}"


def under_concept(iri: str) -> str:
    return f"?paper ll:topic/ll:within {_short(iri)} ."


def in_class(iri: str) -> str:
    return f"?paper a <{iri}> ."


def with_attribute(name: str, value: str) -> str:
    is_year = name == "year" and value.isascii() and value.isdigit() and not value.startswith("0")
    return f"?paper {_ATTRIBUTES[name]} {value if is_year else Literal(value)} ."


def in_years(first: int, last: int) -> str:
    return f"?paper ll:year ?published . FILTER (?published >= {first} && ?published <= {last})"


def _short(iri: str) -> str:
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace) and (name := iri.removeprefix(namespace)).isidentifier() and name.isascii():
            return f"{prefix}:{name}"
    return f"<{iri}>"
