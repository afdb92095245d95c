"""The pipeline's stages, each a function from what earlier ones gave."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from app.workers import in_batches
from corpus.paper import Paper
from corpus.progress import Progress
from embeddings.settings import Settings
from ontology.knowledge import Concepts, Knowledge, Links, lattice_classes
from ontology.lattice import build_lattice, minimum_support, strongest_topics
from ontology.lexicon.spelling import key_of
from ontology.linking.fitting import count_frequencies, count_wording, fit_wording, sample_of
from ontology.linking.keyphrases import keyphrase_terms
from ontology.linking.relevance import Evidence
from ontology.linking.wikifier import Link, Statistics, Wikifier
from ontology.matching import match_ontologies
from ontology.relatedness import InLinks
from ontology.terms import Term
from ontology.topics import TopicSource, keyphrase_concepts, relevant
from ontology.vocabulary import Vocabulary
from queries.model import Model, Training

EvidenceByPaper = dict[str, dict[str, Evidence]]


def with_mesh_ids(papers: dict[str, Paper], vocabulary: Vocabulary) -> dict[str, Paper]:
    """MEDLINE text gives only the names of headings and substances."""

    @cache
    def id_of(name: str) -> str:
        senses = vocabulary.lexicon.senses(key_of(name))
        terms = [vocabulary[id_].term for sense in senses for id_ in vocabulary.same(sense.concept)]
        # A heading that MeSH has renamed since stays on as a synonym.
        named = (t for t in terms if t.label == name), (t for t in terms if name in t.synonyms)
        return next((term.id.removeprefix("MESH:") for term in chain(*named) if term.id.startswith("MESH:")), "")

    def completed(paper: Paper) -> Paper:
        if all(each.descriptor for each in paper.headings) and all(each.id for each in paper.substances):
            return paper
        return replace(
            paper,
            headings=tuple(replace(each, descriptor=each.descriptor or id_of(each.name)) for each in paper.headings),
            substances=tuple(replace(each, id=each.id or id_of(each.name)) for each in paper.substances),
        )

    return {id_: completed(paper) for id_, paper in papers.items()}


def fit_links(
    wikifier: Wikifier, papers: Sequence[Paper], settings: Settings, progress: Progress
) -> tuple[Model, EvidenceByPaper]:
    """A model without vectors, and the evidence that it was counted from, which linking can use again."""
    untrained = wikifier.knowing(Statistics())
    wording = fit_wording(in_batches(count_wording, untrained, sample_of(papers), progress, "Learning keyphrases"))
    evidence = find_evidence(wikifier.knowing(wording), papers, progress)
    statistics = replace(wording, frequencies=count_frequencies(evidence.values()))
    training = Training(len(papers), settings.seed, minimum_support(len(papers)), statistics, settings)
    return Model(training, InLinks.from_papers(list(evidence.values()))), evidence


def find_evidence(wikifier: Wikifier, papers: Sequence[Paper], progress: Progress) -> EvidenceByPaper:
    batches = in_batches(_evidence, wikifier, papers, progress, "Linking papers")
    return {id_: evidence for batch in batches for id_, evidence in batch.items()}


def link(
    wikifier: Wikifier, source: TopicSource, papers: Mapping[str, Paper], evidence: EvidenceByPaper, progress: Progress
) -> dict[str, Links]:
    full_texts = [papers[id_] for id_ in evidence if papers[id_].body]
    batches = in_batches(_body_links, wikifier, full_texts, progress, "Linking full texts")
    in_body = {id_: links for batch in batches for id_, links in batch.items()}
    return {
        id_: wikifier.paper_links(papers[id_], found, in_body.get(id_))
        | {topic: Link(rd) for topic, rd in source.more_links(papers[id_]).items()}
        for id_, found in progress.track(evidence.items(), "Weighing the links")
    }


def describe(vocabulary: Vocabulary, source: TopicSource, progress: Progress) -> dict[str, tuple[str, ...]]:
    """The ontology concepts' topics at or above rho, for those that have more than themselves."""
    terms = [concept.term for concept in vocabulary.values() if source.describes(concept.term)]
    batches = in_batches(_descriptions, source, terms, progress, "Wikifying the ontologies")
    return {id_: topics for batch in batches for id_, topics in batch.items() if topics}


def with_topics(knowledge: Knowledge, source: TopicSource, training: Training) -> Knowledge:
    """With the topics that no ontology defines, and the edges of Eq. 5."""
    mentioned = set().union(*knowledge.links.values(), *knowledge.descriptions.values())
    topics = sorted(filter(source.is_topic, mentioned))
    coined = [*keyphrase_concepts(keyphrase_terms(training.statistics.keyphrases)), *source.concepts(topics)]
    return replace(knowledge, coined={concept.term.id: concept for concept in coined}, related=source.related(topics))


def with_lattice(
    knowledge: Knowledge, vocabulary: Vocabulary, source: TopicSource, training: Training, progress: Progress
) -> Knowledge:
    """With the fuzzy lattice of the papers, matched to the ontologies."""
    context = {
        paper: strongest_topics(
            {c: link.relevance for c, link in links.items() if source.is_topic(c)}, vocabulary.within
        )
        for paper, links in progress.track(knowledge.links.items(), "Choosing topics")
    }
    with progress.stage("Building the lattice"):
        lattice = build_lattice(context, training.min_support or minimum_support(len(context)))
    with progress.stage("Matching it to the ontologies"):
        matches = match_ontologies(lattice, knowledge.descriptions, knowledge.related, vocabulary.same)
        return replace(knowledge, classes=lattice_classes(lattice, matches, Concepts(vocabulary, knowledge.coined)))


def _evidence(wikifier: Wikifier, papers: Sequence[Paper]) -> EvidenceByPaper:
    return {paper.id: wikifier.paper_evidence(paper) for paper in papers}


def _body_links(wikifier: Wikifier, papers: Sequence[Paper]) -> dict[str, Links]:
    return {paper.id: wikifier.body_links(paper) for paper in papers}


def _descriptions(source: TopicSource, terms: Sequence[Term]) -> dict[str, tuple[str, ...]]:
    return {term.id: tuple(sorted(relevant(source.of_term(term)))) for term in terms}
