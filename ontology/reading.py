"""Reading an ontology file in whichever format its content shows, and telling which ontology it is."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from corpus.errors import FormatError
from corpus.files import head, open_file
from corpus.progress import SILENT, Progress
from corpus.text import tidy, words
from ontology.formats import mesh_xml, obo, rdf
from ontology.formats.parsed import Parsed
from ontology.terms import KNOWN, Ontology, Release, Term, iri_of

FORMATS = (mesh_xml, rdf, obo)

_NAME_OF_PREFIX = {"MESH:D": "mesh", "MESH:C": "mesh-supp", "GO": "go", "PR": "pro", "OGG": "ogg"}
_UPPER_ONTOLOGIES = {"BFO", "IAO", "RO", "COB"}  # imported everywhere, and no subject of any paper
_SKIPS_SHOWN = 10


def read_ontology(path: Path, progress: Progress = SILENT) -> Ontology:
    with open_file(path) as stream, progress.stage(f"Reading {path.name}"):
        reader = next((format_ for format_ in FORMATS if format_.recognises(head(stream))), None)
        if reader is None:
            raise FormatError("this is no ontology in MeSH XML, OBO or OWL. If it holds papers, use `litlattice add`.")
        parsed = reader.read(stream)
        if not (terms := parsed.terms()):
            raise FormatError(" ".join(["the file defines no named terms.", *parsed.skipped[:1]]))
    for problem in parsed.skipped[:_SKIPS_SHOWN]:
        progress.note(f"{path}: skipped {problem}.")
    if len(parsed.skipped) > _SKIPS_SHOWN:
        progress.note(f"{path}: skipped {len(parsed.skipped):,} terms in all.")

    prefix = _own_prefix(parsed, terms)
    own = [term for term in terms if _prefix(term) == prefix]
    if len(own) < len(terms):
        progress.note(f"{path}: left out {len(terms) - len(own):,} terms that belong to other ontologies.")
    return Ontology(_release(parsed, prefix, path.name), mesh_xml.with_tree_parents(own))


def _prefix(term: Term) -> str:
    """Which ontology a term belongs to; nothing for an id that is a whole IRI."""
    if term.id.startswith("MESH:"):
        return term.id[: len("MESH:D")]
    return "" if iri_of(term.id) == term.id else term.id.partition(":")[0]


def _own_prefix(parsed: Parsed, terms: list[Term]) -> str:
    """The prefix that the ontology's IRI points to, or else the commonest."""
    counts = Counter(map(_prefix, terms))
    own_namespace = parsed.iri.rstrip("#/")
    if own_namespace and any(term.id.startswith(own_namespace) for term in terms):
        return ""
    declared = words(parsed.iri)
    return max(counts, key=lambda p: (p not in _UPPER_ONTOLOGIES, p.lower() in declared, counts[p]))


def _release(parsed: Parsed, prefix: str, file_name: str) -> Release:
    stem = "-".join(words(file_name.partition(".")[0])) or "vocabulary"
    name = _NAME_OF_PREFIX.get(prefix)
    if name is None:
        name = prefix.lower() or stem
        name += "-own" * (name in KNOWN or name == "keyphrases")
    release = KNOWN.get(name, Release(name, tidy(parsed.title) or prefix or stem))
    return replace(
        release,
        source=tidy(file_name),
        version=_version(tidy(parsed.version), file_name),
        licence=tidy(parsed.licence) or release.licence,
    )


def _version(stated: str, file_name: str) -> str:
    """The date in the stated version. MeSH states none, but its files are named for their year."""
    found = re.search(r"\d{4}-\d\d-\d\d", stated) if stated else re.search(r"(?<!\d)20\d\d(?!\d)", file_name)
    return found[0] if found else stated
