"""The co-occurrence layer: a CSR matrix, laid out as an AnnData object."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Floats, Ints, kernel
from wsd_dask.store.group import ArrayGroup, chunk_rows

if TYPE_CHECKING:
    import dask.array
    import scipy.sparse
    import sparse

BLOCK_ROWS = 2_000


Cells: TypeAlias = tuple[Ints, Ints]
"""The counts and the columns of a run of cells that are not zero."""


def compress(dense: Ints) -> tuple[Cells, Ints]:
    """The cells of some rows, and where each row starts among them."""
    # Room for every cell costs nothing, since pages that are never written are never mapped.
    data = np.empty(dense.size, np.promote_types(dense.dtype, np.uint32))
    indices = np.empty(dense.size, np.int32)
    indptr = _compress(dense, data, indices)
    return (data[: indptr[-1]], indices[: indptr[-1]]), indptr


def cell_ranges(total: int) -> list[tuple[int, int]]:
    """Runs of cells that share no chunk, so that several tasks can write them at once."""
    return list(pairwise([*range(0, max(1, total), chunk_rows(np.zeros(0, np.int32))), total]))


def _encoded(kind: str, version: str) -> dict[str, str]:
    return {"encoding-type": kind, "encoding-version": version}


@dataclass(frozen=True)
class Matrix:
    """How often each column word is a neighbour of each row word."""

    group: ArrayGroup

    def write_cells(self, parts: list[Cells], start: int, total: int, dtype: np.dtype) -> None:
        """Write the cells of one of `cell_ranges`, out of this many in the whole matrix."""
        data, indices = zip(*parts, strict=True)
        for name, values in [
            ("data", np.concatenate(data, dtype=dtype)),
            ("indices", np.concatenate(indices)),
        ]:
            (self.group / "X").write_array(name, values, start=start, length=total)

    def finish(self, indptr: Ints, rows: pa.Array, columns: pa.Array) -> None:
        """Write the rest, once all cells are there."""
        layout = {**_encoded("csr_matrix", "0.1.0"), "shape": (len(rows), len(columns))}
        (self.group / "X").write({"indptr": indptr}, layout, written=["data", "indices"])
        for name, words in (("obs", rows), ("var", columns)):
            labels = np.array(words.to_pylist(), np.dtypes.StringDType())
            (self.group / name).write_array("word", labels, _encoded("string-array", "0.2.0"))
            frame = {**_encoded("dataframe", "0.2.0"), "_index": "word", "column-order": []}
            (self.group / name).write(attributes=frame, written=["word"])
        self.group.write(attributes=_encoded("anndata", "0.1.0"), written=["X", "obs", "var"])

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = ((self.group / "X").attributes() or {})["shape"]
        return rows, columns

    @property
    def row_words(self) -> list[str]:
        return list((self.group / "obs").read("word"))

    @property
    def column_words(self) -> list[str]:
        return list((self.group / "var").read("word"))

    def blocks(self) -> list[tuple[int, int]]:
        """Ranges of rows that one task can take."""
        rows = self.shape[0]
        return list(pairwise([*range(0, rows, BLOCK_ROWS), rows]))

    def rows(self, start: int, stop: int) -> "scipy.sparse.csr_array":
        import scipy.sparse

        csr = self.group / "X"
        indptr = csr.read("indptr", slice(start, stop + 1))
        cells = slice(int(indptr[0]), int(indptr[-1]))
        # One block's offsets fit 32 bits, which spares SciPy a widened copy of the indices.
        offsets = (indptr - indptr[0]).astype(np.int32)
        arrays = csr.read("data", cells), csr.read("indices", cells), offsets
        return scipy.sparse.csr_array(arrays, shape=(stop - start, self.shape[1]))

    def dense(self, start: int = 0, stop: int | None = None) -> Floats:
        stop = self.shape[0] if stop is None else stop
        counts = np.zeros((stop - start, self.shape[1]), np.float32)
        for first, last in pairwise([*range(start, stop, BLOCK_ROWS), stop]):
            block = counts[first - start : last - start]
            self.rows(first, last).astype(np.float32).toarray(out=block)
        return counts

    def to_dask(self) -> "dask.array.Array":
        """The matrix as a lazy Dask array of `sparse.COO` blocks, with 64-bit counts."""
        import dask.array
        import sparse

        columns = self.shape[1]
        meta = sparse.zeros((0, 0), np.int64)
        blocks = [
            dask.array.from_delayed(
                dask.delayed(self._sparse_rows)(start, stop), (stop - start, columns), meta=meta
            )
            for start, stop in self.blocks()
        ]
        return dask.array.concatenate(blocks)

    def _sparse_rows(self, start: int, stop: int) -> "sparse.COO":
        import sparse

        block = self.rows(start, stop)
        rows = np.repeat(np.arange(stop - start, dtype=np.int32), np.diff(block.indptr))
        cells = np.stack([rows, block.indices]), block.data.astype(np.int64)
        return sparse.COO(*cells, shape=block.shape, sorted=True, has_duplicates=False)


@kernel
def _compress(dense: Ints, data: Ints, indices: Ints) -> Ints:
    """Dense to CSR. SciPy's way through 64-bit coordinates takes four times the memory."""
    indptr = np.zeros(len(dense) + 1, np.int64)
    kept = 0
    for row in range(len(dense)):
        for column in range(dense.shape[1]):
            data[kept], indices[kept] = dense[row, column], column
            kept += dense[row, column] != 0
        indptr[row + 1] = kept
    return indptr
