"""The whole store as N-Quads."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyoxigraph as ox

from corpus.errors import reading_own_file

_BLOCK_BYTES = 1 << 20


def n_quads(folder: Path) -> Iterator[bytes]:
    with reading_own_file(folder):
        return _blocks(ox.Store.read_only(str(folder)), folder)


def _blocks(store: ox.Store, folder: Path) -> Iterator[bytes]:
    """Oxigraph only pushes, so it writes to a pipe from another thread. Closing the pipe stops it."""

    def dump(descriptor: int) -> None:
        with os.fdopen(descriptor, "wb", _BLOCK_BYTES) as sink:
            store.dump(sink, ox.RdfFormat.N_QUADS)

    readable, writable = os.pipe()
    with ThreadPoolExecutor(1) as thread, os.fdopen(readable, "rb") as source:
        dumped = thread.submit(dump, writable)
        while block := source.read(_BLOCK_BYTES):
            yield block
        with reading_own_file(folder):
            dumped.result()
