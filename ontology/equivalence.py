"""Which terms of different ontologies are one thing: a gene, its protein and their MeSH record, say."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from ontology.kinds import is_family, is_gene_or_protein
from ontology.lexicon.names import Form, Name, Rank
from ontology.terms import Ontology, Term, precedence

_PROTEIN_NAME = re.compile(r"(\w{3,}) Protein")
_IN_WORDS = (Form.WORDS, Form.PLURAL, Form.UNUSED)


def equivalents(ontologies: Sequence[Ontology], names: Mapping[str, list[Name]]) -> dict[str, tuple[str, ...]]:
    """For each term that has an equal, the whole group. The first, its lead, stands for it as a topic."""
    terms = {term.id: term for ontology in ontologies for term in ontology.terms}
    home = {term.id: ontology.release.name for ontology in ontologies for term in ontology.terms}
    groups: dict[str, set[str]] = {}

    def join(a: str, b: str) -> None:
        group = groups.get(a, {a}) | groups.get(b, {b})
        groups.update(dict.fromkeys(group, group))

    def join_across_ontologies(a: str, b: str) -> None:
        if {home[m] for m in groups.get(a, {a})}.isdisjoint(home[m] for m in groups.get(b, {b})):
            join(a, b)

    first_with_symbol: dict[str, str] = {}
    for term in terms.values():
        if term.symbol and not is_family(term):
            join(first_with_symbol.setdefault(term.symbol, term.id), term.id)
    for symbol, descriptor in _protein_descriptors(terms.values(), first_with_symbol):
        if not any(terms[member].tree_numbers for member in groups.get(first_with_symbol[symbol], ())):
            join(first_with_symbol[symbol], descriptor)
    for id_ in sorted(terms):
        for other in terms[id_].same_as:
            if other in terms:
                join_across_ontologies(id_, other)
    for _, a, b in sorted(_namesakes(names)):
        if _can_be_same(terms[a], terms[b]) and _can_be_same(terms[b], terms[a]):
            join_across_ontologies(a, b)

    return {
        id_: tuple(sorted(group, key=lambda member: (precedence(home[member]), member)))
        for id_, group in groups.items()
        if len(group) > 1
    }


def _protein_descriptors(terms: Iterable[Term], symbols: Container[str]) -> list[tuple[str, str]]:
    """MeSH lists "TP53 Protein" among a protein's names. A family's names hold several symbols, or none."""
    claims = defaultdict(list)
    for term in terms:
        if not (term.symbol or is_family(term)) and any(
            number.startswith(("D08", "D12")) for number in term.tree_numbers
        ):
            names = filter(None, map(_PROTEIN_NAME.fullmatch, (term.label, *term.synonyms)))
            if len(named := {name[1] for name in names if name[1] in symbols}) == 1:
                claims[named.pop()].append(term.id)
    return sorted((symbol, ids[0]) for symbol, ids in claims.items() if len(ids) == 1)


def _namesakes(names: Mapping[str, list[Name]]) -> list[tuple[Rank, str, str]]:
    """Pairs where one's label is the other's label or synonym, in words: symbols coincide by chance."""
    labelled = defaultdict(list)
    for id_, own in names.items():
        for name in own:
            if name.rank is Rank.LABEL and name.form in _IN_WORDS:
                labelled[name.key].append(id_)
    return [
        (name.rank, other, id_)
        for id_, own in names.items()
        for name in own
        if name.rank is not Rank.ALIAS and name.form in _IN_WORDS
        for other in labelled.get(name.key, ())
        if other != id_
    ]


def _can_be_same(term: Term, other: Term) -> bool:
    """MeSH keeps its own records apart. Genes are often named for a disease, a process or their family."""
    if term.id.startswith("MESH:") and other.id.startswith("MESH:"):
        return False
    if term.id.startswith("GO:") and term.label.endswith(" activity") and other.tree_numbers:
        return not any(number.startswith("F") for number in other.tree_numbers)  # a molecule's is no behaviour
    if not is_gene_or_protein(term):
        return True
    if other.id.startswith("GO:") or is_family(other) or (other.symbol and term.symbol and other.symbol != term.symbol):
        return False
    return not other.tree_numbers or any(number.startswith("D") for number in other.tree_numbers)
