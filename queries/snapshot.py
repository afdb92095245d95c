"""One generation of a library, opened for answering. It never changes, so threads can share it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from corpus.paper import Paper, normal_doi
from corpus.progress import SILENT, Progress
from corpus.stored import load_json, save_json
from embeddings.terms import TermVectors
from embeddings.vectors import WordVectors
from ontology.knowledge import Concepts, Knowledge, SavedKnowledge
from ontology.linking.corrections import Correction
from ontology.linking.wikifier import Wikifier
from ontology.store.schema import Minter
from ontology.topics import TopicSource, topic_source
from ontology.vocabulary import Vocabulary
from ontology.wikipedia import Wikipedia
from queries.attributes import AttributeIndex
from queries.bm25 import TextIndex
from queries.browsing_index import BrowsingIndex
from queries.concept_index import ConceptIndex
from queries.encodings import Encodings
from queries.facet_ranking import FacetMatcher
from queries.meanings import MeaningIndex
from queries.model import Model
from queries.spelling import Speller
from queries.strategy import Catalogue, StrategyIndex, catalogue_of


@dataclass(frozen=True)
class Snapshot:
    generation: str
    mint: Minter
    store: Path
    vocabulary: Vocabulary
    model: Model
    corrections: list[Correction]
    wikipedia: Wikipedia | None
    knowledge: SavedKnowledge
    index: Path
    encoder: Path  # a folder that exists if the library uses one

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self.vocabulary, self.knowledge.coined)

    @cached_property
    def wikifier(self) -> Wikifier:
        return Wikifier(self.vocabulary, self.model.training.statistics, self.corrections)

    @cached_property
    def topic_source(self) -> TopicSource:
        return topic_source(self.wikifier, self.model.in_links, self.wikipedia)

    @cached_property
    def term_vectors(self) -> TermVectors | None:
        return TermVectors(self.model.vectors, self.wikifier) if self.model.vectors else None

    @cached_property
    def text_index(self) -> TextIndex:
        return TextIndex(self.index / "text")

    @cached_property
    def concept_index(self) -> ConceptIndex:
        return ConceptIndex(self.index / "concepts")

    @cached_property
    def browsing_index(self) -> BrowsingIndex:
        return BrowsingIndex(self.index / "browsing")

    @cached_property
    def strategy_index(self) -> StrategyIndex:
        return StrategyIndex(self.index / "strategies")

    @cached_property
    def catalogue(self) -> Catalogue:
        """It stands here so that a server makes it on opening, and no visitor's strategy waits for it."""
        return catalogue_of(self.strategy_index, self.vocabulary).prepared()

    @cached_property
    def attributes(self) -> AttributeIndex:
        return AttributeIndex(self.index / "attributes")

    @cached_property
    def meanings(self) -> MeaningIndex | None:
        return MeaningIndex(self.index / "meanings") if self.model.vectors and self.knowledge.papers else None

    @cached_property
    def encodings(self) -> Encodings | None:
        return Encodings(self.encoder, self.index / "encodings") if self.encoder.exists() else None

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.text_index)

    @cached_property
    def facet_matcher(self) -> FacetMatcher:
        return FacetMatcher(self.concept_index, self.knowledge.related, self.vocabulary.same)

    def paper(self, id_: str) -> Paper | None:
        """The paper of this id, or the one that superseded it."""
        number = self.paper_number(id_)
        return None if number is None else self.knowledge.papers[number]

    def paper_number(self, id_: str) -> int | None:
        """By its id, or else by a former one, its PMID, its DOI or the id that its file gave it."""
        papers, id_ = self.knowledge.papers, id_.strip()
        number = bisect_left(papers, id_, key=lambda paper: paper.id)
        if number < len(papers) and papers[number].id == id_:
            return number
        spellings = (id_, id_.lower(), f"doi:{normal_doi(id_)}")
        return next((self._other_ids[each] for each in spellings if each in self._other_ids), None)

    @cached_property
    def _other_ids(self) -> dict[str, int]:
        return load_json(self.index / "other-ids.json", dict[str, int])


def write_index(folder: Path, knowledge: Knowledge, concepts: Concepts, progress: Progress = SILENT) -> None:
    folder.mkdir()
    papers = knowledge.papers.values()
    save_json(folder / "other-ids.json", _other_ids(papers))
    TextIndex.write(folder / "text", progress.track(papers, "Indexing the text"))
    with progress.stage("Indexing the fields"):
        StrategyIndex.write(folder / "strategies", papers)
        AttributeIndex.write(folder / "attributes", papers)
    with progress.stage("Indexing the facets"):
        ConceptIndex.write(folder / "concepts", knowledge, concepts)
        BrowsingIndex.write(folder / "browsing", knowledge, concepts, ConceptIndex(folder / "concepts"))


def write_meanings(folder: Path, vectors: WordVectors | None) -> None:
    """The part of the index that waits for the vectors."""
    if vectors:
        MeaningIndex.write(folder / "meanings", TextIndex(folder / "text"), vectors)


def _other_ids(papers: Iterable[Paper]) -> dict[str, int]:
    """Only those that name one paper alone."""
    named = defaultdict(set)
    for number, paper in enumerate(papers):
        identifiers = (paper.pmid, paper.pmid and f"pmid:{paper.pmid}", paper.doi and f"doi:{paper.doi}")
        for id_ in filter(None, (*paper.former_ids, *paper.source_ids, *identifiers)):
            named[id_].add(number)
    return {id_: min(numbers) for id_, numbers in named.items() if len(numbers) == 1}
