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
from queries.strategy.lexer import half_width
from queries.strategy.parser import parse
from queries.strategy.resolution import Resolver
from queries.strategy.tags import Tag
from queries.strategy.tree import Node, Phrase, Subject, Term, Value, wanted_terms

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
    remarks, catalogue = Remarks(half_width(text)), catalogue_of(index, vocabulary)
    tree = Resolver(catalogue, concepts, remarks).resolved(parse(remarks))
    hits = Evaluator(index, catalogue, vocabulary, links, remarks).hits(tree)
    wanted = list(wanted_terms(tree))
    phrases = (term for term in wanted if isinstance(term, Phrase) and term.tag is not Tag.AFFILIATION)
    subjects = (term for term in wanted if isinstance(term, Subject) and term.tag is not Tag.TYPE)
    return Exact(
        hits=hits,
        reading=str(tree),
        notes=[*remarks.notes, *_absent(wanted, index), *_gaps(tree, index)],
        words=list(dict.fromkeys(word for phrase in phrases for word in phrase.words)),
        concepts=list(dict.fromkeys(subject.concept for subject in subjects if subject.concept)),
    )


def catalogue_of(index: StrategyIndex, vocabulary: Vocabulary) -> Catalogue:
    return _catalogues.setdefault(index, Catalogue(index.keys, vocabulary))


def _absent(terms: list[Term], index: StrategyIndex) -> list[str]:
    """Reviewers paste the papers that they know of, to learn which of them the library lacks."""
    values = (term for term in terms if isinstance(term, Value) and term.tag in (Tag.PMID, Tag.DOI))
    tags = {id_: value.tag for value in values for id_ in value.text.split()}
    absent = [id_ for id_, tag in tags.items() if not index.holding(tag, [id_]).any()]
    return [f"Not in this library ({len(absent):,} of {len(tags):,}): {', '.join(absent)}."] if absent else []


def _gaps(tree: Node, index: StrategyIndex) -> list[str]:
    used = {term.tag for is_wanted in (True, False) for term in wanted_terms(tree, is_wanted)}
    return [
        f"{count:,} of the {index.size:,} records {'has' if count == 1 else 'have'} {lack}."
        for field, (tags, lack) in _GAPS.items()
        if tags & used and (count := int(index.lacking(field).sum()))
    ]
