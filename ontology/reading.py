"""Reading an ontology file in whichever format its content shows, and telling which release it is."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from corpus.errors import FileError, FormatError
from corpus.files import head, open_file
from corpus.progress import SILENT, Progress
from corpus.text import tidy, words
from ontology.formats import mesh_xml, obo, obo_json, owl_xml, rdf, table
from ontology.formats.parsed import Parsed
from ontology.formats.proteins import with_gene_symbols
from ontology.ownership import own_terms, prefix_of
from ontology.terms import KNOWN, Ontology, Release

FORMATS = (mesh_xml, owl_xml, obo_json, rdf, obo, table)

_COMPLETIONS = {"mesh": mesh_xml.with_tree_parents, "pro": with_gene_symbols}
_NOTES_SHOWN = 10
_NO_ONTOLOGY = (
    "this is no ontology in MeSH XML, OBO, OBO JSON, RDF/XML, Turtle, N-Triples or OWL/XML, nor a CSV table with "
    "the columns name, synonyms and parent. If it holds papers, use `litlattice add`."
)


def read_ontologies(path: Path, progress: Progress = SILENT, source: str = "") -> list[Ontology]:
    """MeSH's RDF holds two, and any other file one. `source` is where a downloaded file came from."""
    parsed = Parsed(stem_of(path.name))
    with open_file(path) as stream, progress.stage(f"Reading {path.name}"):
        reader = next((format_ for format_ in FORMATS if format_.recognises(head(stream))), None)
        if reader is None:
            raise FormatError(_NO_ONTOLOGY)
        reader.read(stream, parsed)
    year = re.search(r"(?<!\d)20\d\d(?!\d)", path.name)  # MeSH states no version, but its files are named for theirs
    parsed.version = parsed.version or (year[0] if year else "")
    return ontologies_of(parsed, source or path.name, progress)


def ontologies_of(parsed: Parsed, source: str, progress: Progress) -> list[Ontology]:
    if not (terms := parsed.terms()):
        cause = f" (skipped {parsed.skipped[0]})" if parsed.skipped else ""
        raise FileError(source, f"it defines no named terms{cause}. Check that it is the ontology itself.")
    own = own_terms(parsed, terms)
    kept = {term.id for some in own.values() for term in some}
    if imported := Counter(prefix_of(term) or "other IRIs" for term in terms if term.id not in kept):
        shares = ", ".join(f"{prefix} {count:,}" for prefix, count in imported.most_common(_NOTES_SHOWN))
        progress.note(f"{source}: left out {imported.total():,} terms that belong to other ontologies ({shares}).")
    for notes in (parsed.notes, [f"skipped {problem}." for problem in parsed.skipped]):
        for note in notes[:_NOTES_SHOWN]:
            progress.note(f"{source}: {tidy(note)}")
        if len(notes) > _NOTES_SHOWN:
            progress.note(f"{source}: and {len(notes) - _NOTES_SHOWN:,} more like these.")
    return [
        Ontology(_release(name, prefix_of(some[0]), parsed, source), _COMPLETIONS.get(name, list)(some))
        for name, some in own.items()
    ]


def stem_of(file_name: str) -> str:
    """Without the number that a browser gives a second download of the file."""
    return "-".join(words(re.sub(r" ?\(\d+\)$", "", file_name.partition(".")[0]))) or "vocabulary"


def _release(name: str, prefix: str, parsed: Parsed, source: str) -> Release:
    release = KNOWN.get(name, Release(name, tidy(parsed.title) or (prefix if prefix.lower() == name else name)))
    date = re.search(r"\d{4}-\d\d-\d\d", parsed.version)
    return replace(
        release,
        source=tidy(source),
        version=date[0] if date else tidy(parsed.version),
        licence=tidy(parsed.licence) or release.licence,
    )
