"""The loaded ontologies as linking and search use them: a concept by its id, or by its name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from marisa_trie import Trie

from corpus.errors import LitLatticeError
from corpus.progress import SILENT, Progress
from corpus.stored import Rows, load_json, save_json
from ontology.equivalence import equivalents
from ontology.hierarchy import within
from ontology.linking.lexicon import Lexicon
from ontology.linking.names import is_gene_or_protein, names_of, ordinary_words
from ontology.terms import Ontology, Release, Term, precedence

_CACHED_CONCEPTS = 1 << 16


@dataclass(frozen=True, slots=True)
class Concept:
    """A term, with what follows for it from all of the loaded ontologies."""

    term: Term
    ontology: str
    within: tuple[str, ...]  # its ancestors and itself
    same: tuple[str, ...]  # its equals and itself, the lead first


@dataclass(frozen=True, slots=True)
class Loaded:
    release: Release
    terms: int
    tree_depth: int  # the most parts in any of its tree numbers


class Vocabulary(Mapping[str, Concept]):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.loaded = load_json(folder / "ontologies.json", list[Loaded])
        self.lexicon = Lexicon(folder / "lexicon")
        self._ids = Trie().mmap(str(folder / "ids.marisa"))
        self._concepts = Rows(folder / "concepts", Concept)
        self._successors = load_json(folder / "successors.json", dict[str, str])
        self.current = lru_cache(_CACHED_CONCEPTS)(self._current)

    @classmethod
    def build(cls, folder: Path, ontologies: Sequence[Ontology], progress: Progress = SILENT) -> "Vocabulary":
        ontologies = sorted(ontologies, key=lambda ontology: precedence(ontology.release.name))
        terms = {term.id: term for ontology in ontologies for term in ontology.terms}
        place = _places(ontologies)
        ordinary = ordinary_words() if terms else ()
        names = {term.id: names_of(term, ordinary) for term in progress.track(terms.values(), "Spelling names")}

        with progress.stage("Building the lexicon"):
            folder.mkdir()
            same = equivalents(ontologies, names)
            Lexicon.write(
                folder / "lexicon",
                (
                    (name, same.get(id_, (id_,))[0], place[id_], is_gene_or_protein(terms[id_]))
                    for id_ in terms
                    for name in names.pop(id_)
                ),
            )
            closure, ids = within(terms), Trie(terms)
            ids.save(str(folder / "ids.marisa"))
            Rows.write(
                folder / "concepts",
                (
                    Concept(terms[id_], ontologies[place[id_]].release.name, closure[id_], same.get(id_, (id_,)))
                    for id_ in map(ids.restore_key, range(len(ids)))
                ),
            )
            save_json(folder / "successors.json", {old: t.id for t in terms.values() for old in t.former_ids})
            save_json(folder / "ontologies.json", list(map(_loaded, ontologies)))
        return cls(folder)

    def __getitem__(self, id_: str) -> Concept:
        return self._concepts[self._ids[id_]]

    def __iter__(self) -> Iterator[str]:
        yield from self._ids

    def __len__(self) -> int:
        return len(self._concepts)

    def ontologies(self) -> list[Ontology]:
        ontologies = {loaded.release.name: Ontology(loaded.release, []) for loaded in self.loaded}
        for concept in self._concepts:
            ontologies[concept.ontology].terms.append(concept.term)
        return list(ontologies.values())

    def same(self, id_: str) -> tuple[str, ...]:
        return concept.same if (concept := self.current(id_)) else (id_,)

    def within(self, id_: str) -> tuple[str, ...]:
        return concept.within if (concept := self.current(id_)) else (id_,)

    def _current(self, id_: str) -> Concept | None:
        """The concept of this id, or the one that replaced it."""
        return self.get(id_) or self.get(self._successors.get(id_, ""))


def _loaded(ontology: Ontology) -> Loaded:
    depths = (number.count(".") + 1 for term in ontology.terms for number in term.tree_numbers)
    return Loaded(ontology.release, len(ontology.terms), max(depths, default=0))


def _places(ontologies: Sequence[Ontology]) -> dict[str, int]:
    """Which ontology defines each term. Only one may, or SPARQL would see its triples twice."""
    places: dict[str, int] = {}
    for place, ontology in enumerate(ontologies):
        for term in ontology.terms:
            if places.setdefault(term.id, place) != place:
                first = ontologies[places[term.id]].release.name
                raise LitLatticeError(
                    f"{first} and {ontology.release.name} both define {term.id}. If one is a newer release of "
                    "the other, take the older out first with `litlattice ontology remove`."
                )
    return places
