"""A strategy from its text to its hits: parse, resolve, evaluate."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ontology.knowledge import Concepts
from ontology.vocabulary import Vocabulary
from queries.concept_index import ConceptIndex, Mask
from queries.strategy.catalogue import Catalogue
from queries.strategy.errors import Remarks
from queries.strategy.evaluation import Evaluator
from queries.strategy.index import StrategyIndex
from queries.strategy.parser import parse
from queries.strategy.resolution import Resolver
from queries.strategy.tags import Tag
from queries.strategy.tree import Node, Phrase, Subject, wanted_terms

# For each field that many records lack: the tags that need it, and what to say of those records.
_GAPS = {
    Tag.HEADING: (
        {Tag.HEADING, Tag.MAJOR, Tag.SUBHEADING},
        "no MeSH headings, so [mh], [majr] and [sh] cannot find them. [concept] adds LitLattice's own links for those",
    ),
    Tag.TYPE: ({Tag.TYPE}, "no publication type, so [pt] cannot find them"),
    Tag.LANGUAGE: ({Tag.LANGUAGE}, "no language, so [la] cannot find them"),
    Tag.STATUS: ({Tag.STATUS}, "no PubMed status, so [sb] cannot find them"),
    Tag.PUBLISHED: ({Tag.PUBLISHED}, "no date of publication, so [dp] cannot find them"),
    Tag.ENTERED: ({Tag.ENTERED}, "no entry date, so [edat] cannot find them"),
    Tag.CREATED: ({Tag.CREATED}, "no create date, so [crdt] cannot find them"),
}
_catalogues: WeakKeyDictionary[StrategyIndex, Catalogue] = WeakKeyDictionary()


@dataclass(frozen=True)
class Exact:
    hits: Mask
    reading: str  # the strategy as it was understood
    notes: list[str]
    words: list[str]  # that a hit's text may hold: folded, with any *
    concepts: list[str]  # that a hit may stand under


def run(text: str, index: StrategyIndex, concepts: Concepts, vocabulary: Vocabulary, links: ConceptIndex) -> Exact:
    remarks = Remarks(text)
    catalogue = _catalogues.setdefault(index, Catalogue(index.keys, vocabulary))
    tree = Resolver(catalogue, concepts, remarks).resolved(parse(remarks))
    hits = Evaluator(index, catalogue, vocabulary, links, remarks).hits(tree)
    wanted = list(wanted_terms(tree))
    phrases = (term for term in wanted if isinstance(term, Phrase) and term.tag is not Tag.AFFILIATION)
    subjects = (term for term in wanted if isinstance(term, Subject) and term.tag is not Tag.TYPE)
    return Exact(
        hits=hits,
        reading=str(tree),
        notes=[*remarks.notes, *_gaps(tree, index)],
        words=list(dict.fromkeys(word for phrase in phrases for word in phrase.words)),
        concepts=list(dict.fromkeys(subject.concept for subject in subjects if subject.concept)),
    )


def _gaps(tree: Node, index: StrategyIndex) -> list[str]:
    used = {term.tag for is_wanted in (True, False) for term in wanted_terms(tree, is_wanted)}
    return [
        f"{count:,} of the {index.size:,} records {'has' if count == 1 else 'have'} {lack}."
        for field, (tags, lack) in _GAPS.items()
        if tags & used and (count := int(index.lacking(field).sum()))
    ]
