"""One generation of a library, opened for answering. It never changes, so threads can share it."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.paper import Paper
from corpus.progress import SILENT, Progress
from corpus.stored import load_array, load_json, save_array, save_json
from embeddings.terms import TermVectors
from ontology.knowledge import Concepts, Knowledge, SavedKnowledge
from ontology.linking.corrections import Correction
from ontology.linking.wikifier import Wikifier
from ontology.store.schema import Minter
from ontology.topics import TopicSource, topic_source
from ontology.vocabulary import Vocabulary
from ontology.wikipedia import Wikipedia
from queries.bm25 import TextIndex
from queries.concept_index import ConceptIndex
from queries.facet_ranking import FacetMatcher
from queries.model import Model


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
    def years(self) -> NDArray[np.int16]:
        """Each paper's, or 0."""
        return load_array(self.index / "years")

    @cached_property
    def former_ids(self) -> dict[str, str]:
        return load_json(self.index / "former-ids.json", dict[str, str])

    @cached_property
    def facet_matcher(self) -> FacetMatcher:
        return FacetMatcher(self.concept_index, self.knowledge.related, self.vocabulary.same)

    def paper(self, id_: str) -> Paper | None:
        """The paper of this id, or the one that superseded it."""
        id_, papers = self.former_ids.get(id_, id_), self.knowledge.papers
        number = bisect_left(papers, id_, key=lambda paper: paper.id)
        return papers[number] if number < len(papers) and papers[number].id == id_ else None


def write_index(folder: Path, knowledge: Knowledge, concepts: Concepts, progress: Progress = SILENT) -> None:
    folder.mkdir()
    papers = knowledge.papers.values()
    save_array(folder / "years", np.array([paper.year or 0 for paper in papers], np.int16))
    save_json(folder / "former-ids.json", {former: paper.id for paper in papers for former in paper.former_ids})
    TextIndex.write(folder / "text", progress.track(papers, "Indexing the text"))
    with progress.stage("Indexing the facets"):
        ConceptIndex.write(folder / "concepts", knowledge, concepts)
