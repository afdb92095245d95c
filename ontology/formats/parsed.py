"""What a reader makes of a file, and the conventions that several formats share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from pyoxigraph import NamedNode

from corpus.text import tidy
from ontology.terms import Term, iri_of

HUMAN_GENE = re.compile(r"OGG:[12]\d{2}0009606")  # OGG's classes end in the taxon's number
_HUMAN_PROTEIN_RECORD = re.compile(r"(\S+) protein, human")


@dataclass
class Parsed:
    """A file's terms, imported ones included, and what it says of itself."""

    iri: str = ""
    title: str = ""
    version: str = ""
    licence: str = ""
    skipped: list[str] = field(default_factory=list)  # the place and the reason
    replacements: dict[str, str] = field(default_factory=dict)  # of obsolete ids
    _terms: dict[str, Term] = field(default_factory=dict)

    def add(self, place: str, term: Term) -> None:
        if not term.id or not term.label.strip():
            self.skipped.append(f"{place}: the term has no {'name' if term.id else 'id'}")
        elif not is_id(term.id):
            self.skipped.append(f"{place}: {term.id!r} cannot be written as an IRI")
        else:
            self._terms[term.id] = cleaned(term)

    def terms(self) -> list[Term]:
        former = defaultdict(list)
        for obsolete in self.replacements.keys() - self._terms.keys():
            former[_last_replacement(obsolete, self.replacements)].append(obsolete)
        return [
            replace(term, former_ids=_ids([*term.former_ids, *former[term.id]])) if term.id in former else term
            for term in self._terms.values()
        ]


def cleaned(term: Term) -> Term:
    """The term as the store would give it back: tidy, sorted and without repeats."""
    label = tidy(term.label)
    synonyms = set(map(tidy, term.synonyms)) - {label, ""}
    human_protein = _HUMAN_PROTEIN_RECORD.fullmatch(label)
    return Term(
        id=term.id,
        label=label,
        definition=tidy(term.definition),
        synonyms=tuple(sorted(synonyms)),
        aliases=tuple(sorted(set(map(tidy, term.aliases)) - synonyms - {label, ""})),
        parents=_ids(term.parents),
        tree_numbers=tuple(sorted(set(term.tree_numbers))),
        symbol=tidy(term.symbol) or (human_protein[1] if human_protein else ""),
        same_as=_ids(term.same_as),
        former_ids=_ids(term.former_ids),
    )


def protein_symbol(label: str, short_label: str) -> str:
    """The gene behind PRO's short label: hTP53 for the human protein, TP53 for that of any species."""
    if label.endswith("(human)"):
        short_label = short_label.removeprefix("h")
    return short_label if re.fullmatch(r"[A-Z][A-Z0-9-]*(orf\d+)?", short_label) else ""


def is_id(concept: str) -> bool:
    try:
        NamedNode(iri_of(concept))
    except ValueError:
        return False
    return True


def _ids(concepts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(filter(is_id, set(concepts))))


def _last_replacement(concept: str, replacements: Mapping[str, str]) -> str:
    seen = set()
    while concept in replacements and concept not in seen:
        seen.add(concept)
        concept = replacements[concept]
    return concept
