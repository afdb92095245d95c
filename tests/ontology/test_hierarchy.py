import pytest

from corpus.errors import LitLatticeError
from ontology.hierarchy import hierarchy_of, within
from ontology.terms import Ontology, Release, Term


def closure(*terms):
    return {id_: "".join(ancestors) for id_, ancestors in within({term.id: term for term in terms}).items()}


def test_mesh_goes_by_tree_number_and_its_supplements_by_their_headings():
    assert closure(
        Term("a", "Neoplasms", tree_numbers=("C04",)),
        Term("b", "Skin Diseases", tree_numbers=("C17",)),
        Term("c", "In both", parents=("a", "b"), tree_numbers=("C04.1", "C17.1")),
        Term("d", "In one", parents=("c",), tree_numbers=("C04.1.1",)),
        Term("s", "Supplementary", parents=("d", "not loaded")),
    ) == {"a": "a", "b": "b", "c": "abc", "d": "acd", "s": "acds"}


def test_a_cycle_ends():
    terms = Term("a", "A", parents=("b",)), Term("b", "B", parents=("a",)), Term("c", "C", parents=("a",))
    assert closure(*terms) == {"a": "ab", "b": "ab", "c": "abc"}


def test_two_ontologies_cannot_define_one_term():
    with pytest.raises(LitLatticeError, match="one and two both define x"):
        hierarchy_of(Ontology(Release(name, name), [Term("x", "X")]) for name in ("one", "two"))
