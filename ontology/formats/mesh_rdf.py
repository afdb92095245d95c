"""Descriptors and supplementary records from NLM's RDF, where a record has concepts and a concept has terms."""

import re
from functools import cache

from ontology.formats.parsed import Parsed
from ontology.formats.statements import Facts, Statements, one
from ontology.terms import MESH, Subheading, Term, pack_subheadings

# The current MeSH has no year in its IRIs. Each year's frozen copy does.
_RECORD = re.compile(re.escape(MESH) + r"(?:(\d{4})/)?[CD]\d{6,}")


def add_mesh_records(statements: Statements, parsed: Parsed) -> None:
    years = {subject: found[1] or "" for subject in statements if (found := _RECORD.fullmatch(subject))}
    if not years:
        return
    parsed.version = "" if "" in years.values() else max(years.values())

    @cache
    def subheading(iri: str) -> Subheading:
        facts = statements[iri]
        codes = [code for term in _terms(facts, statements) for code in term["code"]]
        return Subheading(_local(iri), one(codes), one(facts["label"]))

    def allowed(descriptor: str, iri: str) -> Subheading:
        if (known := subheading(iri)).name:
            return known
        # An excerpt may name a subheading only in its pairs: "Calcimycin/toxicity".
        return known._replace(name=one(statements[descriptor + known.id]["label"]).rpartition("/")[2])

    for iri, year in years.items():
        facts = statements[iri]
        if year != parsed.version or facts["active"] or facts["kind"] or not facts["label"]:
            continue  # another year's, retired, typed as a class of some other ontology, or only referred to
        names = [
            (name, "TRD" in term["lexical tag"])
            for term in _terms(facts, statements)
            for name in term["label"] + term["synonym"]
        ]
        record = Term(
            id=_descriptor(iri),
            label=one(facts["label"]),
            definition=one(statements[one(facts["preferred concept"])]["scope note"]),
            synonyms=tuple(name for name, is_trade_name in names if not is_trade_name),
            aliases=tuple(name for name, is_trade_name in names if is_trade_name),
            parents=tuple(map(_descriptor, facts["parent"])),
            tree_numbers=tuple(_local(number) for number in facts["tree number"] if not statements[number]["active"]),
            actions=tuple(map(_descriptor, facts["action"])),
            subheadings=pack_subheadings(allowed(iri, each) for each in facts["subheading"]),
        )
        parsed.add(iri, record)


def _terms(record: Facts, statements: Statements) -> list[Facts]:
    """Those that are still in use. "active" is kept only where it is false."""
    concepts = [statements[iri] for iri in record["preferred concept"] + record["concept"]]
    iris = {iri for facts in (record, *concepts) for iri in facts["preferred term"] + facts["term"]}
    return [term for iri in iris if not (term := statements[iri])["active"]]


def _descriptor(iri: str) -> str:
    """A record may be mapped to a descriptor with a subheading: D002164Q000031."""
    return f"MESH:{_local(iri).partition('Q')[0]}"


def _local(iri: str) -> str:
    return iri.rpartition("/")[2]
