"""Vectors in the formats that other tools read."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus.files import replacing
from corpus.text import tidy
from embeddings.vectors import Floats, WordVectors

_PROJECTOR_CONFIG = """embeddings {
  tensor_name: "LitLattice generation %s"
  tensor_path: "vectors.tsv"
  metadata_path: "metadata.tsv"
}
"""


def write_word2vec(path: Path, vectors: WordVectors, binary: bool) -> None:
    _write(path, word2vec_lines(vectors, binary))


def word2vec_lines(vectors: WordVectors, binary: bool) -> Iterator[bytes]:
    yield f"{len(vectors)} {vectors.matrix.shape[1]}".encode()
    for word, row in zip(vectors.vocabulary, vectors.matrix, strict=True):
        yield f"{word} ".encode() + (row.astype("<f4").tobytes() if binary else _numbers(row, " "))


def write_projector(folder: Path, vectors: WordVectors, labels: Iterable[str], generation: str) -> None:
    """The two tables that TensorFlow's Embedding Projector takes, and the file by which TensorBoard finds them."""
    folder.mkdir(exist_ok=True)
    rows = (f"{tidy(label)}\t{key}" for label, key in zip(labels, vectors.vocabulary, strict=True))
    _write(folder / "vectors.tsv", (_numbers(row, "\t") for row in vectors.matrix))
    _write(folder / "metadata.tsv", map(str.encode, ("label\tkey", *rows)))
    _write(folder / "projector_config.pbtxt", (_PROJECTOR_CONFIG % generation).encode().splitlines())


def _numbers(row: Floats, separator: str) -> bytes:
    """Nine digits bring a float32 back exactly."""
    return (separator.join(["%.9g"] * len(row)) % tuple(row.tolist())).encode()


def _write(path: Path, lines: Iterable[bytes]) -> None:
    with replacing(path) as file:
        file.writelines(line + b"\n" for line in lines)
