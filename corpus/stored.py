"""Read-only tables on disk. They are memory-mapped, so opening one costs the same at any size."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corpus.errors import reading_own_file

T = TypeVar("T")


def save_json(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.encode(value, order="deterministic"))


def load_json(path: Path, kind: type[T]) -> T:
    with reading_own_file(path):
        return msgspec.json.decode(path.read_bytes(), type=kind)


def save_array(path: Path, array: NDArray[Any]) -> None:
    np.save(path.with_name(f"{path.name}.npy"), array)


def load_array(path: Path) -> NDArray[Any]:
    with reading_own_file(file := path.with_name(f"{path.name}.npy")):
        return np.asarray(np.load(file, mmap_mode="r"))


def load_trie(path: Path) -> Trie:
    with reading_own_file(path):
        return Trie().mmap(str(path))


def save_matrix(folder: Path, matrix: csr_array) -> None:
    folder.mkdir()
    matrix.sum_duplicates()  # SciPy would otherwise try to do this in place, on a read-only map
    for part in ("data", "indices", "indptr", "shape"):
        save_array(folder / part, np.asarray(getattr(matrix, part)))


def load_matrix(folder: Path) -> csr_array:
    data, indices, indptr, shape = (load_array(folder / part) for part in ("data", "indices", "indptr", "shape"))
    return csr_array((data, indices, indptr), shape=tuple(shape))


class Rows(Generic[T]):
    """Records by row number, decoded when asked for."""

    def __init__(self, folder: Path, kind: type[T]) -> None:
        self._bytes = load_array(folder / "bytes").data
        self._offsets = load_array(folder / "offsets").data
        self._decode = msgspec.msgpack.Decoder(kind).decode

    @staticmethod
    def write(folder: Path, rows: Iterable[object]) -> None:
        folder.mkdir()
        content, offsets = bytearray(), [0]
        encoder = msgspec.msgpack.Encoder()
        for row in rows:
            encoder.encode_into(row, content, -1)
            offsets.append(len(content))
        save_array(folder / "bytes", np.frombuffer(content, np.uint8))
        save_array(folder / "offsets", np.array(offsets))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> T:
        return self._decode(self._bytes[self._offsets[row] : self._offsets[row + 1]])

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))
