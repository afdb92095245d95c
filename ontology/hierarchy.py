"""`ll:within`: the reflexive closure of each hierarchy."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from corpus.errors import LitLatticeError
from ontology.terms import Ontology, Term, precedence


@dataclass(frozen=True, slots=True)
class PlacedTerm:
    term: Term
    ontology: str
    within: tuple[str, ...]  # its ancestors and itself


@dataclass(frozen=True)
class Hierarchy:
    ontologies: list[Ontology] = field(default_factory=list)  # by precedence
    terms: dict[str, PlacedTerm] = field(default_factory=dict)


def hierarchy_of(ontologies: Iterable[Ontology]) -> Hierarchy:
    """A term's parents may lie in another ontology. Only one may define it, or SPARQL would see it twice."""
    ordered = sorted(ontologies, key=lambda ontology: precedence(ontology.release.name))
    closure = within({term.id: term for ontology in ordered for term in ontology.terms})
    placed: dict[str, PlacedTerm] = {}
    for ontology in ordered:
        for term in ontology.terms:
            if term.id in placed:
                raise LitLatticeError(
                    f"{placed[term.id].ontology} and {ontology.release.name} both define {term.id}. If one is a newer "
                    "release of the other, take the older out first with `litlattice ontology remove`."
                )
            placed[term.id] = PlacedTerm(term, ontology.release.name, closure[term.id])
    return Hierarchy(ordered, placed)


def within(terms: Mapping[str, Term]) -> dict[str, tuple[str, ...]]:
    """Each term's ancestors and itself.

    MeSH descriptors go by tree-number prefix. Following their parents would be wrong: a parent's other
    places in the trees do not hold all of its children.
    """
    at_number = {number: term.id for term in terms.values() for number in term.tree_numbers}
    closure = {
        term.id: tuple(sorted({at_number[p] for n in term.tree_numbers for p in _prefixes(n) if p in at_number}))
        for term in terms.values()
        if term.tree_numbers
    }
    for start in terms.keys() - closure.keys():
        reached, pending = {start}, list(terms[start].parents)
        while pending:
            parent = pending.pop()
            if parent in closure:
                reached.update(closure[parent])
            elif parent in terms and parent not in reached:
                reached.add(parent)
                pending += terms[parent].parents
        closure[start] = tuple(sorted(reached))
    return closure


def _prefixes(tree_number: str) -> Iterator[str]:
    while tree_number:
        yield tree_number
        tree_number = tree_number.rpartition(".")[0]
