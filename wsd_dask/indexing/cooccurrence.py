"""The co-occurrence matrix: counted afresh, or from an earlier one and what has changed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints, bounds_of, kernel, positions_in
from wsd_dask.errors import WsdError
from wsd_dask.indexing.changes import Change
from wsd_dask.indexing.neighbours import add_counts, count_neighbours, even_groups
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Segment, Store
from wsd_dask.store.matrix import Cells, Matrix, cell_ranges, compress

if TYPE_CHECKING:
    from wsd_dask.cluster import Cluster, Future

# Each worker adds into one dense block, of four bytes a cell.
MAX_CELLS = 250_000_000
# The workers' blocks are added up and written in bands of rows, of about this many cells.
BAND_CELLS = 10_000_000


@dataclass(frozen=True)
class Counting:
    """The settings of a co-occurrence matrix."""

    stop_words: tuple[str, ...]
    window: int = 25
    rows: int = 20_000
    columns: int = 2_000

    def __post_init__(self) -> None:
        object.__setattr__(self, "stop_words", tuple(sorted(set(self.stop_words))))
        _check_size(self.rows, self.columns)


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise WsdError(
            f"A matrix of {rows:,} by {columns:,} words is over the limit of {MAX_CELLS:,} cells. "
            "Ask for fewer rows or columns."
        )


def matrix_of(
    store: Store, counting: Counting, conflation: Conflation, columns: Sequence[str] | None = None
) -> Matrix:
    settings = asdict(counting), asdict(conflation), columns
    apart = bool(conflation.pseudowords or columns)
    return Matrix(store.layer("cooccurrence", settings, apart=apart))


@dataclass(frozen=True)
class _Grid:
    """What a matrix counts. Its methods are tasks."""

    rows: pa.Array
    columns: pa.Array
    window: int
    conflation: Conflation

    @classmethod
    def of(cls, vocabulary: Vocabulary, counting: Counting, columns: Sequence[str] | None) -> Self:
        commonest = vocabulary.commonest(max(counting.rows, counting.columns), counting.stop_words)
        content = commonest["word"].to_pylist()
        row_words = pa.array(content[: counting.rows], pa.large_string())
        column_words = pa.array(columns or content[: counting.columns], pa.large_string())
        _check_size(len(row_words), len(column_words))
        return cls(row_words, column_words, counting.window, vocabulary.conflation)

    def count(self, segments: Sequence[Segment]) -> Ints:
        return count_neighbours(segments, self.rows, self.columns, self.window, self.conflation)

    def bands(self) -> list[slice]:
        height = max(1, BAND_CELLS // max(1, len(self.columns)))
        return [slice(at, at + height) for at in range(0, max(1, len(self.rows)), height)]


def build_matrix(
    cluster: "Cluster",
    store: Store,
    vocabulary: Vocabulary,
    counting: Counting,
    columns: Sequence[str] | None = None,
    *,
    change: Change | None = None,
) -> Matrix:
    """The matrix of the commonest content words, or of those and the given ``columns``.

    With a ``change``, the counts start from the earlier store's own matrix where that saves work.
    """
    matrix = matrix_of(store, counting, vocabulary.conflation, columns)
    if matrix.group.exists():
        return matrix
    with cluster.stage("count neighbours"):
        grid = cluster.gather(cluster.submit(_Grid.of, vocabulary, counting, columns))
        if change and (earlier := _carried_over(cluster, change, grid)):
            added = _counted(cluster, change.added, grid, earlier)
            bands = _subtracted(cluster, added, _counted(cluster, change.removed, grid))
        else:
            bands = _counted(cluster, store.segments, grid)
        _write(cluster, matrix, bands, grid)
    return matrix


def _counted(
    cluster: "Cluster", segments: Sequence[Segment], grid: _Grid, *others: "Future"
) -> list["Future"]:
    """For each band, the sum of the segments' counts and of ``others``. Empty if both are."""
    blocks = [*others, *cluster.map(grid.count, even_groups(segments, cluster.workers))]
    sums = []
    for rows in grid.bands() if blocks else []:
        parts = [cluster.submit(_band, block, rows, priority=1) for block in blocks]
        sums.append(cluster.reduce(add_counts, parts, fan_in=2))  # in pairs, so that few pile up
    return sums


def _band(block: Ints, rows: slice) -> Ints:
    return block[rows]


def _subtracted(cluster: "Cluster", bands: list["Future"], less: list["Future"]) -> list["Future"]:
    if not less:
        return bands
    return [cluster.submit(np.subtract, *pair) for pair in zip(bands, less, strict=True)]


def _carried_over(cluster: "Cluster", change: Change, grid: _Grid) -> "Future | None":
    """The earlier store's counts for this grid's words, or None if its matrix is of no help.

    The words that have since come among the commonest were never counted in its segments, so
    those are searched for these few words alone.
    """
    counting = Counting(**change.earlier.counting)
    matrix = matrix_of(change.earlier, counting, grid.conflation)
    if counting.window != grid.window or not matrix.group.exists():
        return None
    newcomers = sorted(
        {*grid.rows.to_pylist()}.difference(matrix.row_words)
        | {*grid.columns.to_pylist()}.difference(matrix.column_words)
    )
    everyone = pa.concat_arrays([grid.rows, grid.columns]).unique()
    if len(newcomers) * len(everyone) > len(grid.rows) * len(grid.columns):
        return None
    near = _Grid(pa.array(newcomers, pa.large_string()), everyone, grid.window, grid.conflation)
    groups = even_groups(change.earlier.segments, cluster.workers) if newcomers else [[]]
    counts = cluster.reduce(add_counts, cluster.map(near.count, groups), fan_in=2)
    return cluster.submit(_filled_in, matrix, grid, counts, near)


def _rearranged(matrix: Matrix, grid: _Grid) -> Ints:
    """A stored matrix's counts, in the rows and columns that the grid has for the same words."""
    rows = positions_in(pa.array(matrix.row_words, pa.large_string()), grid.rows)
    columns = positions_in(pa.array(matrix.column_words, pa.large_string()), grid.columns)
    stored = matrix.rows(0, len(rows))
    # Words that have dropped out are at -1, and so land in a last row and column that are cut off.
    counts = np.zeros((len(grid.rows) + 1, len(grid.columns) + 1), stored.dtype)
    _scatter(stored.data, stored.indices, stored.indptr, rows, columns, counts)
    return counts[:-1, :-1]


@kernel
def _scatter(
    data: Ints, indices: Ints, indptr: Ints, rows: Ints, columns: Ints, counts: Ints
) -> None:
    for row in range(len(rows)):
        cells = counts[rows[row]]
        for cell in range(indptr[row], indptr[row + 1]):
            cells[columns[indices[cell]]] = data[cell]


def _filled_in(matrix: Matrix, grid: _Grid, counts: Ints, near: _Grid) -> Ints:
    """Being neighbours is mutual, so a newcomer's counts give its column as well as its row."""
    block = _rearranged(matrix, grid)
    block = block.astype(np.promote_types(block.dtype, counts.dtype), copy=False)
    for lines, own, other in [(block, grid.rows, grid.columns), (block.T, grid.columns, grid.rows)]:
        places = positions_in(near.rows, own)
        lines[places[places >= 0]] = counts[places >= 0][:, positions_in(other, near.columns)]
    return block


def _write(cluster: "Cluster", matrix: Matrix, bands: list["Future"], grid: _Grid) -> None:
    """Only the rows' lengths come to the client. They say where each band's cells belong."""
    compressed = [cluster.submit(compress, band) for band in bands]
    bands.clear()  # so that the workers may forget them
    lengths, kinds = zip(
        *cluster.gather([cluster.submit(_layout, b) for b in compressed]), strict=True
    )
    starts = bounds_of([band.sum() for band in lengths]).tolist()
    writes = []
    for start, stop in cell_ranges(starts[-1]):
        parts = [
            cluster.submit(_cells, band, slice(max(0, start - first), stop - first))
            for band, (first, last) in zip(compressed, pairwise(starts), strict=True)
            if first <= stop and start <= last
        ]
        place = start, starts[-1], np.result_type(*kinds)
        writes.append(cluster.submit(matrix.write_cells, parts, *place))
    cluster.gather(writes)
    matrix.finish(bounds_of(np.concatenate(lengths)), grid.rows, grid.columns)


def _layout(band: tuple[Cells, Ints]) -> tuple[Ints, np.dtype]:
    (data, _), indptr = band
    return np.diff(indptr), data.dtype


def _cells(band: tuple[Cells, Ints], run: slice) -> Cells:
    (data, indices), _ = band
    return data[run], indices[run]
