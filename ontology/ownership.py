"""Which of a file's terms are its own, and which it copied from other ontologies to refer to them."""

import re
from collections import Counter, defaultdict

from corpus.text import words
from ontology.formats import table
from ontology.formats.parsed import Parsed
from ontology.terms import KEYPHRASES, KNOWN, SPECIES, WIKIPEDIA, Term, iri_of

_NAME_OF_PREFIX = {"MESH:D": "mesh", "MESH:C": "mesh-supp", "GO": "go", "PR": "pro", "OGG": "ogg"}
_UPPER_ONTOLOGIES = {"BFO", "IAO", "RO", "COB"}  # imported everywhere, and no subject of any paper
_SAYS_NOTHING = re.compile(r"v?[\d.-]*|(ontolog(y|ies)|onto|vocab(ulary)?|scheme|thesaurus|core|ns|latest)")


def own_terms(parsed: Parsed, terms: list[Term]) -> dict[str, list[Term]]:
    """By the name of their ontology. Only MeSH's RDF holds two."""
    groups = defaultdict(list)
    for term in terms:
        groups[prefix_of(term)].append(term)
    if table.PREFIX in groups:
        return {_unreserved(parsed.stem): terms}

    namespace = re.sub(r"(\.owl)?[#/]?$", "", parsed.iri)
    in_namespace = [term for term in groups.get("", ()) if namespace and term.id.startswith(namespace)]
    sizes = Counter({prefix: len(group) for prefix, group in groups.items() if prefix})
    said = re.split(r"[\W_]+", parsed.iri.lower())
    declared = next((prefix for prefix, _ in sizes.most_common() if prefix.lower() in said), "")
    unknown = [t for t in terms if (prefix := prefix_of(t)) not in _NAME_OF_PREFIX and prefix not in _UPPER_ONTOLOGIES]

    if declared in _NAME_OF_PREFIX and _is_extract(groups[declared], in_namespace):
        return {_NAME_OF_PREFIX[declared]: groups[declared]}
    if declared and declared not in _NAME_OF_PREFIX:
        return {_unreserved(declared.lower()): _with_descendants(groups[declared] + in_namespace, unknown)}
    known = [prefix for prefix, _ in sizes.most_common() if prefix in _NAME_OF_PREFIX]
    if known and not in_namespace and _is_extract(groups[known[0]], unknown):
        return {_NAME_OF_PREFIX[p]: groups[p] for p in known if p.partition(":")[0] == known[0].partition(":")[0]}
    # Nothing singles out one style of id, so every term that may be the file's own is kept.
    own = unknown or terms
    prefixes = set(map(prefix_of, own))
    only_prefix = prefixes.pop().lower() if len(prefixes) == 1 else ""
    return {_unreserved(only_prefix or _name_in(namespace) or parsed.stem): own}


def prefix_of(term: Term) -> str:
    """Nothing for an id that is a whole IRI."""
    if term.id.startswith("MESH:"):
        return term.id[: len("MESH:D")]
    return "" if iri_of(term.id) == term.id else term.id.partition(":")[0]


def _is_extract(known: list[Term], others: list[Term]) -> bool:
    """A lab's file that hangs its terms under some of GO's is not GO, and must not replace it."""
    ids = {term.id for term in known}
    return len(known) > len(others) and all(ids.isdisjoint(term.parents) for term in others)


def _with_descendants(own: list[Term], others: list[Term]) -> list[Term]:
    """An ontology puts its terms below those that it imports, so what stands below its own is its own too."""
    children = defaultdict(list)
    for term in others:
        for parent in term.parents:
            children[parent].append(term)
    kept, pending = {}, list(own)
    while pending:
        term = pending.pop()
        kept[term.id] = term
        pending += children.pop(term.id, ())
    return list(kept.values())[::-1]


def _name_in(iri: str) -> str:
    """The last part that is no version number or stock word, so that a new release gets the same name."""
    parts = (part for part in reversed(re.split("[/#:]", iri.lower())[1:]) if not _SAYS_NOTHING.fullmatch(part))
    return "-".join(words(next(parts, "")))


def _unreserved(name: str) -> str:
    return f"{name}-own" if name in KNOWN or name in (KEYPHRASES.name, SPECIES.name, WIKIPEDIA.name) else name
