"""`ll:within`: the reflexive closure of each hierarchy."""

from collections.abc import Iterator, Mapping

from ontology.terms import Term


def within(terms: Mapping[str, Term]) -> dict[str, tuple[str, ...]]:
    """Each term's ancestors and itself.

    MeSH descriptors go by tree-number prefix. Following their parents would be wrong: a parent's other
    places in the trees do not hold all of its children.
    """
    at_number = {number: term.id for term in terms.values() for number in term.tree_numbers}
    closure = {
        term.id: tuple(sorted({at_number[p] for n in term.tree_numbers for p in _prefixes(n) if p in at_number}))
        for term in terms.values()
        if term.tree_numbers
    }
    for start in terms.keys() - closure.keys():
        reached, pending = {start}, list(terms[start].parents)
        while pending:
            parent = pending.pop()
            if parent in closure:
                reached.update(closure[parent])
            elif parent in terms and parent not in reached:
                reached.add(parent)
                pending += terms[parent].parents
        closure[start] = tuple(sorted(reached))
    return closure


def _prefixes(tree_number: str) -> Iterator[str]:
    while tree_number:
        yield tree_number
        tree_number = tree_number.rpartition(".")[0]
