"""Gives each name in a tree its concept, and says which names the loaded MeSH lacks."""

from dataclasses import dataclass, replace

from corpus.subheadings import subheading_named
from ontology.knowledge import Concepts
from ontology.vocabulary import Concept
from queries.strategy.catalogue import DESCRIPTOR, SUPPLEMENT, Catalogue, is_publication_type
from queries.strategy.errors import Remarks, shortened
from queries.strategy.keys import name_key
from queries.strategy.tags import Tag
from queries.strategy.tree import Chain, Node, Subject


@dataclass(frozen=True)
class Resolver:
    catalogue: Catalogue
    concepts: Concepts
    remarks: Remarks

    def resolved(self, node: Node) -> Node:
        if isinstance(node, Chain):
            first = self.resolved(node.first)
            return Chain(node.span, first, tuple((operator, self.resolved(each)) for operator, each in node.steps))
        if not isinstance(node, Subject) or node.tag is Tag.SUBHEADING:
            return node
        if node.tag is Tag.TYPE and self.catalogue.is_type(node.name):
            return node
        if not (concept := self._concept(node)):
            if node.tag is not Tag.SUBSTANCE:  # the records' own lists may still name one
                self.remarks.note(self._why_missing(node))
            return node
        label = concept.term.label
        if node.tag is Tag.CONCEPT and not concept.term.id.startswith(DESCRIPTOR):
            # Only its id tells a gene from its protein.
            self.remarks.note(f"“{shortened(node.name)}” was read as {label} ({concept.term.id}).")
            return replace(node, name=concept.term.id, concept=concept.term.id)
        if name_key(label) != name_key(node.name):
            self.remarks.note(f"“{shortened(node.name)}” leads to “{label}” in MeSH.")
        if node.tag in (Tag.HEADING, Tag.MAJOR) and is_publication_type(concept):
            self.remarks.note(f"“{label}” is a publication type, which NLM does not use as a heading. Try [pt].")
        return replace(node, name=label, concept=concept.term.id)

    def _concept(self, subject: Subject) -> Concept | None:
        name, named = subject.name, self.catalogue.named
        match subject.tag:
            case Tag.CONCEPT:
                found = self.concepts.get(name) or named(name, DESCRIPTOR) or named(name, "")
                return found or next(iter(self.catalogue.like(name, "")), None)
            case Tag.SUBSTANCE:
                records = filter(None, (named(name, SUPPLEMENT), named(name, DESCRIPTOR)))
                return min(records, key=lambda each: name_key(each.term.label) != name_key(name), default=None)
            case Tag.TYPE:
                return found if (found := named(name, DESCRIPTOR)) and is_publication_type(found) else None
        by_id = self.concepts.get(name if ":" in name else f"MESH:{name}")
        return by_id if by_id and by_id.term.id.startswith(DESCRIPTOR) else named(name, DESCRIPTOR)

    def _why_missing(self, subject: Subject) -> str:
        name, catalogue = shortened(subject.name), self.catalogue
        if subject.tag is Tag.TYPE:
            return f"There is no publication type “{name}”, so it matches nothing."
        heading, slash, rest = subject.name.partition("/")
        if slash and catalogue.named(heading, DESCRIPTOR):
            is_several = subject.subheading or subheading_named(rest.split(",")[0])
            problem = "a heading takes one subheading. Repeat it for each, joined by OR."
            raise self.remarks.error(
                subject.span, problem if is_several else f"MeSH has no subheading “{shortened(rest)}”. Check its name."
            )
        if subject.tag is Tag.CONCEPT:
            return f"No loaded ontology has a concept “{name}”, so it matches nothing."
        advice = ""
        if catalogue.named(subject.name, SUPPLEMENT):
            advice = "It is a supplementary concept: use [nm]."
        elif subheading_named(subject.name):
            advice = "It is a subheading: use [sh]."
        elif like := catalogue.like(subject.name, DESCRIPTOR):
            advice = f"Did you mean “{like[0].term.label}”?"
        return f"The loaded MeSH has no heading “{name}”, so it matches nothing. {advice}"
