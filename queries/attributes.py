"""The facets that come from the citation and from no ontology. A value is written as in `journal:Nature`."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from marisa_trie import Trie

from corpus.paper import Paper
from corpus.sparse import from_rows
from corpus.stored import load_array, load_matrix, load_trie, save_array, save_matrix
from queries.names import NameIndex

ATTRIBUTES: dict[str, Callable[[Paper], Iterable[object]]] = {
    "year": lambda paper: [paper.year],
    "type": lambda paper: paper.publication_types,
    "journal": lambda paper: [paper.journal],
    "author": lambda paper: paper.authors,
    "source": lambda paper: paper.sources,
}

_NO_STUDY_TYPE = re.compile(r"Journal Article|English Abstract|Research Support.*")


def is_study_type(publication_type: str) -> bool:
    return not _NO_STUDY_TYPE.fullmatch(publication_type)


class Attribute:
    """One of them, with its values numbered."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.values = load_trie(folder / "values.marisa")
        self.values_of_paper = load_matrix(folder / "values-of-paper")
        self.papers_of_value = load_matrix(folder / "papers-of-value")

    @staticmethod
    def write(folder: Path, rows: Collection[set[str]]) -> None:
        values = Trie(set().union(*rows))
        matrix = from_rows(([values[value] for value in row] for row in rows), len(values), bool)
        folder.mkdir()
        values.save(str(folder / "values.marisa"))
        save_matrix(folder / "values-of-paper", matrix)
        save_matrix(folder / "papers-of-value", matrix.T.tocsr())
        NameIndex.write(folder / "names", list(map(values.restore_key, range(len(values)))))

    def as_stored(self, typed: str) -> str:
        """NLM's journal is "PloS one", and nobody types that."""
        return typed if typed in self.values else self._by_lower_case.get(typed.strip().lower(), typed)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {value.lower(): value for value in self.values}

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self._folder / "names")


class AttributeIndex:
    def __init__(self, folder: Path) -> None:
        self.by_name = {name: Attribute(folder / name) for name in ATTRIBUTES}
        self.years = load_array(folder / "years")  # or 0
        self.added = load_array(folder / "added")

    @staticmethod
    def write(folder: Path, papers: Collection[Paper]) -> None:
        folder.mkdir()
        for name, values in ATTRIBUTES.items():
            Attribute.write(folder / name, [{str(value) for value in values(paper) if value} for paper in papers])
        save_array(folder / "years", np.array([paper.year or 0 for paper in papers], np.int16))
        save_array(folder / "added", np.array([paper.added for paper in papers], "datetime64[D]"))
