"""Opening a library's current generation for answering."""

import threading

from app.encodings import encoder_of
from app.generation import Generation
from app.inputs import open_corrections, open_wikipedia
from app.library import Library
from ontology.knowledge import SavedKnowledge
from ontology.store.schema import Minter
from ontology.vocabulary import Vocabulary
from queries.model import Model
from queries.snapshot import Snapshot


def open_snapshot(library: Library, generation: Generation | None = None) -> Snapshot:
    generation = generation or library.published()
    return Snapshot(
        generation=generation.name,
        mint=Minter(library.identity().base_iri),
        store=generation.store,
        vocabulary=Vocabulary(generation.vocabulary),
        model=Model.load(generation.model),
        corrections=open_corrections(generation),
        wikipedia=open_wikipedia(generation),
        knowledge=SavedKnowledge(generation.knowledge),
        index=generation.index,
        encoder=encoder_of(generation),
    )


class Snapshots:
    """For a server: looks at the pointer on every request, and opens each generation once."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._lock = threading.Lock()
        self._open: Snapshot | None = None

    def current(self) -> Snapshot:
        with self._lock:
            generation = self.library.published()
            if self._open is None or self._open.generation != generation.name:
                self._open = open_snapshot(self.library, generation)
            return self._open
