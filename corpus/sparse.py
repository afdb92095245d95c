"""Sparse matrices from Python's collections, and their rows back."""

from array import array
from collections.abc import Collection, Iterable, Mapping
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array


def from_rows(
    rows: Iterable[Mapping[int, float] | Collection[int]],
    width: int | None = None,
    dtype: DTypeLike = np.float32,
) -> csr_array:
    """Each row maps columns to values, or just lists the columns that hold 1."""
    values, columns, ends = array("d"), array("i"), [0]
    for row in rows:
        columns.extend(row)
        values.extend(row.values() if isinstance(row, Mapping) else repeat(1, len(row)))
        ends.append(len(columns))
    shape = (len(ends) - 1, max(columns, default=-1) + 1 if width is None else width)
    matrix = csr_array((np.array(values, dtype), np.array(columns), np.array(ends, np.int32)), shape)
    matrix.sum_duplicates()
    return matrix


def columns_of(matrix: csr_array, row: int) -> NDArray[Any]:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]  # type: ignore[no-any-return]


def values_of(matrix: csr_array, row: int) -> NDArray[Any]:
    return matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]  # type: ignore[no-any-return]
