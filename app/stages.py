"""The pipeline's stages, each a function from what earlier ones gave."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from corpus.paper import Paper
from corpus.progress import Progress
from embeddings.settings import Settings
from embeddings.training import train
from embeddings.vectors import WordVectors
from ontology.knowledge import Concepts, Knowledge, LatticeClass, lattice_classes
from ontology.lattice import Intent, build_lattice, minimum_support, strongest_topics
from ontology.linking.fitting import count_frequencies, fit_wording
from ontology.linking.names import GENERIC_KEYS
from ontology.linking.relevance import Evidence
from ontology.linking.spelling import key_of
from ontology.linking.wikifier import Wikifier
from ontology.matching import RELATEDNESS_THRESHOLD, RELEVANCE_THRESHOLD, match_ontologies
from ontology.relatedness import InLinks
from ontology.similarity import Position, tree_position
from ontology.vocabulary import Vocabulary
from queries.model import Model, Training
from queries.similarity import mesh_depth

EvidenceByPaper = dict[str, dict[str, Evidence]]


def fit_links(
    vocabulary: Vocabulary, papers: Sequence[Paper], seed: int, progress: Progress
) -> tuple[Model, EvidenceByPaper]:
    """A model without vectors, and the evidence that it was counted from, which linking can use again."""
    wording = fit_wording(vocabulary, papers, progress)
    evidence = find_evidence(Wikifier(vocabulary, wording), papers, progress)
    statistics = replace(wording, frequencies=count_frequencies(evidence.values()))
    in_links = InLinks.from_papers(list(evidence.values()))
    related = in_links.related(RELATEDNESS_THRESHOLD)
    return Model(Training(len(papers), seed, minimum_support(len(papers)), statistics, related), in_links), evidence


def fit_vectors(
    mesh_paths: Iterable[tuple[str, str]],
    vocabulary: Vocabulary,
    papers: Sequence[Paper],
    seed: int,
    progress: Progress,
) -> WordVectors | None:
    positions: dict[str, set[Position]] = defaultdict(set)
    for name, number in mesh_paths:
        if (key := key_of(name)) not in GENERIC_KEYS:
            positions[key].add(tree_position(number))
    return train(
        lambda: (paper.text for paper in papers),
        lambda word: sorted(positions.get(key_of(word), ())),
        mesh_depth(vocabulary),
        Settings(seed=seed),
        progress,
    )


def find_evidence(wikifier: Wikifier, papers: Sequence[Paper], progress: Progress) -> EvidenceByPaper:
    return {paper.id: wikifier.paper_evidence(paper) for paper in progress.track(papers, "Linking papers")}


def link(wikifier: Wikifier, papers: Mapping[str, Paper], evidence: EvidenceByPaper) -> dict[str, dict[str, float]]:
    """Each paper's concepts and their rd. A topic stands for every concept that is the same thing."""
    return {
        id_: {
            concept: relevance
            for topic, relevance in wikifier.paper_topics(papers[id_], found).items()
            for concept in wikifier.vocabulary.same(topic)
        }
        for id_, found in evidence.items()
    }


def describe(wikifier: Wikifier, progress: Progress) -> dict[str, tuple[str, ...]]:
    """Each ontology concept's topics at or above rho. Without a definition, its name gives only itself."""
    descriptions = {}
    for concept in progress.track(wikifier.vocabulary.values(), "Wikifying definitions"):
        if concept.term.definition:
            topics = [t for t, rd in wikifier.term_topics(concept.term).items() if rd >= RELEVANCE_THRESHOLD]
            descriptions[concept.term.id] = tuple(sorted(topics))
    return descriptions


def learn_ontology(
    knowledge: Knowledge, vocabulary: Vocabulary, training: Training, progress: Progress
) -> dict[Intent, LatticeClass]:
    """The fuzzy lattice of the papers, matched to the ontologies."""
    context = {
        paper: strongest_topics({c: rd for c, rd in links.items() if vocabulary.same(c)[0] == c}, vocabulary.within)
        for paper, links in progress.track(knowledge.links.items(), "Choosing topics")
    }
    with progress.stage("Building the lattice"):
        lattice = build_lattice(context, training.min_support or minimum_support(len(context)))
    with progress.stage("Matching it to the ontologies"):
        matches = match_ontologies(lattice, knowledge.descriptions, training.related, vocabulary.same)
        return lattice_classes(lattice, matches, Concepts(vocabulary, knowledge.keyphrases))
