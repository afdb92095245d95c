"""From one generation to the next: read, fit, link, lattice, match, index, publish."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace

from app import stages
from app.generation import Generation, OntologySummary, Summary
from app.library import Library
from corpus.merging import merge
from corpus.paper import AsRead, Record
from corpus.progress import SILENT, Progress
from ontology.knowledge import Concepts, Knowledge, keyphrase_concepts
from ontology.linking.keyphrases import keyphrase_terms
from ontology.linking.wikifier import Wikifier
from ontology.store.reader import StoreReader
from ontology.store.schema import Minter
from ontology.store.writer import StoreWriter
from ontology.terms import Ontology
from ontology.vocabulary import Vocabulary
from queries.model import Model
from queries.snapshot import write_index

RETRAINING_GROWTH = 1.25  # a model is due again once the library has grown by a quarter


@dataclass(frozen=True)
class Change:
    records: Iterable[AsRead] = ()
    ontologies: Callable[[list[Ontology]], list[Ontology]] | None = None  # from those loaded to those wanted
    train: bool | None = None  # None leaves it to whether the model is due
    seed: int | None = None
    rebuild: bool = False  # trust nothing but the stored terms and records, and the model


def apply(library: Library, change: Change, progress: Progress = SILENT) -> bool:
    """Publish the library with this change, and say whether it made a difference."""
    with library.draft() as (previous, draft):
        model = Model.load(previous.model) if previous else Model()
        if previous and change.rebuild:
            stored = StoreReader.open(previous.store)
            change = Change(stored.records_as_read(), lambda _: stored.ontologies(), train=False)
            previous = None
        mint = Minter(library.identity().base_iri)
        with StoreWriter(draft.store, previous.store if previous else None, mint, progress) as store:
            summary = _build(previous, draft, store, model, change, progress)
        if summary:
            draft.write_summary(summary)
        return summary is not None


def _build(
    previous: Generation | None,
    draft: Generation,
    store: StoreWriter,
    model: Model,
    change: Change,
    progress: Progress,
) -> Summary | None:
    # Read.
    known = store.reader().records()
    records = known | store.add_records(change.records, known)
    papers = merge(records.values())
    vocabulary, is_new_vocabulary = _vocabulary(previous, draft, store, change, progress)
    is_due = is_new_vocabulary or len(papers) >= RETRAINING_GROWTH * model.training.papers
    trains = bool(papers) and (is_due if change.train is None else change.train)
    if not (len(records) > len(known) or is_new_vocabulary or trains):
        return None
    old = Knowledge.load(previous.knowledge) if previous else Knowledge()

    # Fit.
    seed = model.training.seed if change.seed is None else change.seed
    if trains:
        model, evidence = stages.fit_links(vocabulary, list(papers.values()), seed, progress)
    elif is_new_vocabulary and not papers:
        model = Model()
    wikifier = Wikifier(vocabulary, model.training.statistics)

    # Link. Under the same vocabulary and model, an unchanged paper keeps its links.
    kept = Knowledge() if trains or is_new_vocabulary else old
    if not trains:
        changed = [paper for paper in papers.values() if paper != kept.papers.get(paper.id)]
        evidence = stages.find_evidence(wikifier, changed, progress)
    links = kept.links | stages.link(wikifier, papers, evidence)
    new = Knowledge(
        papers=papers,
        links={id_: links[id_] for id_ in papers},
        descriptions=kept.descriptions if kept.papers or not papers else stages.describe(wikifier, progress),
        keyphrases=keyphrase_concepts(keyphrase_terms(model.training.statistics.keyphrases)),
    )
    mesh_paths = list(store.reader().named_tree_numbers()) if trains else []
    store.write_links(old, new)

    # Lattice and match.
    new = replace(new, classes=stages.learn_ontology(new, vocabulary, model.training, progress))
    store.write_lattice(old, new)

    # Index. Nothing above needs the vectors, so they are trained while the store takes in the triples.
    new.save(draft.knowledge)
    write_index(draft.index, new, Concepts(vocabulary, new.keyphrases), progress)
    if trains:
        model = replace(
            model, vectors=stages.fit_vectors(mesh_paths, vocabulary, list(papers.values()), seed, progress)
        )
    model.save(draft.model)
    return _summary(draft, vocabulary, model, new, records)


def _vocabulary(
    previous: Generation | None, draft: Generation, store: StoreWriter, change: Change, progress: Progress
) -> tuple[Vocabulary, bool]:
    """The draft's vocabulary, and whether it differs from the last."""
    old = Vocabulary(previous.vocabulary) if previous else None
    loaded = old.ontologies() if old and change.ontologies else []
    wanted = change.ontologies(loaded) if change.ontologies else loaded
    if previous and _by_name(wanted) == _by_name(loaded):
        draft.inherit(previous.vocabulary)
        return Vocabulary(draft.vocabulary), False
    del loaded
    new = Vocabulary.build(draft.vocabulary, wanted, progress)
    del wanted
    store.write_vocabulary(old, new)
    return new, True


def _by_name(ontologies: list[Ontology]) -> dict[str, object]:
    return {o.release.name: (o.release, {term.id: term for term in o.terms}) for o in ontologies}


def _summary(
    draft: Generation,
    vocabulary: Vocabulary,
    model: Model,
    knowledge: Knowledge,
    records: Mapping[str, Record],
) -> Summary:
    return Summary(
        generation=draft.name,
        papers=len(knowledge.papers),
        lattice_concepts=len(knowledge.classes),
        ontologies=[OntologySummary(terms=each.terms, **asdict(each.release)) for each in vocabulary.loaded],
        keyphrases=len(knowledge.keyphrases),
        word_vectors=len(model.vectors or ()),
        trained_on=model.training.papers,
        sources=sorted({record.source for record in records.values()}),
    )
