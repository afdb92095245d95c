"""NLM's XML for MeSH descriptors and supplementary records."""

from collections.abc import Iterable
from dataclasses import replace

from corpus.files import Element, Stream, xml_records
from ontology.formats.parsed import Parsed
from ontology.terms import Term


def recognises(head: str) -> bool:
    return head.startswith("<") and ("<DescriptorRecordSet" in head or "<SupplementalRecordSet" in head)


def read(stream: Stream) -> Parsed:
    parsed = Parsed()
    for record in xml_records(stream, ["DescriptorRecord", "SupplementalRecord"]):
        parsed.add(f"line {record.sourceline}", _term(record))
    return parsed


def with_tree_parents(terms: Iterable[Term]) -> list[Term]:
    """MeSH states a descriptor's parents only through its tree numbers."""
    terms = list(terms)
    at_number = {number: term.id for term in terms for number in term.tree_numbers}

    def parents(term: Term) -> tuple[str, ...]:
        above = (number.rpartition(".")[0] for number in term.tree_numbers)
        return tuple(sorted({at_number[number] for number in above if number in at_number}))

    return [replace(term, parents=parents(term)) if term.tree_numbers else term for term in terms]


def _term(record: Element) -> Term:
    # Every path starts at the record, since records name other descriptors inside themselves.
    kind = "Descriptor" if record.tag == "DescriptorRecord" else "SupplementalRecord"
    id_ = record.findtext(f"{kind}UI", "").strip()
    names = [
        (entry.findtext("String", ""), entry.get("LexicalTag") == "TRD")
        for entry in record.iterfind("ConceptList/Concept/TermList/Term")
    ]
    mapped = record.iterfind("HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
    return Term(
        id=id_ and f"MESH:{id_}",
        label=record.findtext(f"{kind}Name/String", ""),
        definition=record.findtext("ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote", ""),
        synonyms=tuple(name for name, is_trade_name in names if not is_trade_name),
        aliases=tuple(name for name, is_trade_name in names if is_trade_name),
        parents=tuple(f"MESH:{(heading.text or '').strip('* ')}" for heading in mapped),
        tree_numbers=tuple(n.text.strip() for n in record.iterfind("TreeNumberList/TreeNumber") if n.text),
    )
