"""Lattice concepts under ids of their own, so that they can be linked to and filtered by as any concept can."""

import numpy as np

from corpus.sparse import columns_of
from queries.errors import NotFoundError
from queries.snapshot import Snapshot

PREFIX = "CLASS:"
FACET = "lattice"


def class_id(snapshot: Snapshot, number: int) -> str:
    """It ends as the concept's IRI does, and so outlasts the generation."""
    return f"{PREFIX}{snapshot.browsing_index.class_keys[number].decode()}"


def class_number(snapshot: Snapshot, id_: str) -> int | None:
    key = id_.removeprefix(PREFIX).encode(errors="replace")
    return next(iter(np.flatnonzero(snapshot.browsing_index.class_keys == key).tolist()), None)


def known_class(snapshot: Snapshot, id_: str) -> int:
    if (number := class_number(snapshot, id_)) is None:
        raise NotFoundError(f"The lattice has no concept {id_[:80]!r}. It may have gone when the library changed.")
    return number


def intent_of(snapshot: Snapshot, number: int) -> list[str]:
    """In the order of their labels."""
    topics = (snapshot.concept_index.ids[topic] for topic in columns_of(snapshot.browsing_index.intents, number))
    return sorted(topics, key=snapshot.concepts.label)


def class_label(snapshot: Snapshot, number: int) -> str:
    return " + ".join(map(snapshot.concepts.label, intent_of(snapshot, number))) or "All papers"


def class_size(snapshot: Snapshot, number: int) -> int:
    return len(columns_of(snapshot.concept_index.memberships, number))
