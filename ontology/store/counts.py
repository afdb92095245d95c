"""How many triples each graph holds, kept in the store as VoID. Counting them there would take a full scan."""

from collections import Counter

import pyoxigraph as ox

from ontology.store.schema import expanded

_GRAPH = ox.NamedNode(expanded("graph:counts"))
_TRIPLES = ox.NamedNode(expanded("void:triples"))


class TripleCounts:
    def __init__(self, store: ox.Store) -> None:
        stated = store.quads_for_pattern(None, _TRIPLES, None, _GRAPH)
        self._counts = Counter({str(quad.subject): int(quad.object.value) for quad in stated})  # type: ignore[union-attr]

    def note(self, added: str, removed: str) -> None:
        """Each text is N-Quads of a single graph: new ones, and ones that the store has."""
        for lines, sign in ((added, 1), (removed, -1)):
            if lines:
                self._counts[lines[lines.rindex("<") : lines.rindex(">") + 1]] += sign * lines.count("\n")

    def save(self, store: ox.Store) -> None:
        store.clear_graph(_GRAPH)
        counts = (+self._counts).items()
        store.extend(ox.Quad(ox.NamedNode(graph[1:-1]), _TRIPLES, ox.Literal(n), _GRAPH) for graph, n in counts)
