"""Counting which words stand near which."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints, kernel, positions_in
from wsd_dask.errors import WsdError
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.tokens import Tokens
from wsd_dask.store import Segment, Store
from wsd_dask.store.matrix import Matrix

if TYPE_CHECKING:
    from wsd_dask.cluster import Cluster

# Each worker adds into one dense block, of four bytes a cell.
MAX_CELLS = 250_000_000
# A task takes no more than this, so that a lost worker costs little and a new one finds work.
WORDS_PER_TASK = 100_000_000
# Adding up one more block takes about as long as counting this many.
LEAST_WORDS_PER_TASK = 5_000_000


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


def build_matrix(
    cluster: "Cluster",
    store: Store,
    vocabulary: Vocabulary,
    counting: Counting,
    columns: Sequence[str] | None = None,
) -> Matrix:
    """The matrix of the commonest content words, or of those and the given ``columns``."""
    matrix = matrix_of(store, counting, vocabulary.conflation, columns)
    if matrix.group.exists():
        return matrix
    commonest = vocabulary.commonest(max(counting.rows, counting.columns), counting.stop_words)
    content = commonest["word"].to_pylist()
    row_words = pa.array(content[: counting.rows], pa.large_string())
    column_words = pa.array(columns or content[: counting.columns], pa.large_string())
    _check_size(len(row_words), len(column_words))
    with cluster.stage("count neighbours"):
        settings = row_words, column_words, counting.window, vocabulary.conflation
        blocks = cluster.map(count_neighbours, share_out(store, cluster.workers), *settings)
        total = cluster.reduce(add_counts, blocks, fan_in=2)
        del blocks
        cluster.gather(cluster.submit(matrix.write, total, row_words, column_words))
    return matrix


def share_out(store: Store, workers: int) -> list[list[Segment]]:
    """Segments in even groups, for tasks whose result is as large for one as for many."""
    rounds = -(-store.words // (workers * WORDS_PER_TASK))
    count = min(workers * rounds, len(store.segments), -(-store.words // LEAST_WORDS_PER_TASK))
    groups: list[list[Segment]] = [[] for _ in range(count)]
    loads = np.zeros(len(groups))
    for segment in sorted(store.segments, key=lambda segment: -segment.facts.words):
        groups[lightest := loads.argmin()].append(segment)
        loads[lightest] += segment.facts.words
    return groups


def count_neighbours(
    segments: Sequence[Segment],
    rows: pa.Array,
    columns: pa.Array,
    window: int,
    conflation: Conflation,
) -> Ints:
    """(rows, columns) counts, in 16 bits if they fit, since they will be sent and added up."""
    counts: Ints = np.zeros((len(rows), len(columns)), np.uint32)
    ceiling = 0
    for segment in segments:
        ceiling += segment.facts.words * 2 * window
        if ceiling >= 2**32:
            ceiling = int(counts.max(initial=0)) + segment.facts.words * 2 * window
            counts = _widened(counts, ceiling)
        add_neighbours(counts, segment.tokens(), rows, columns, window, conflation)
    return counts if counts.max(initial=0) >= 2**16 else counts.astype(np.uint16)


def add_neighbours(
    counts: Ints,
    tokens: Tokens,
    rows: pa.Array,
    columns: pa.Array,
    window: int,
    conflation: Conflation,
) -> None:
    words = conflation.apply(tokens.words)
    places = np.stack([positions_in(words, rows), positions_in(words, columns)], axis=1)
    _slide(counts, tokens.stream.ids, tokens.stream.bounds, places, window)


def add_counts(blocks: list[Ints]) -> Ints:
    ceiling = sum(int(block.max(initial=0)) for block in blocks)
    return sum(blocks[1:], start=_widened(blocks[0], ceiling))


def _widened(counts: Ints, ceiling: int) -> Ints:
    return counts.astype(np.promote_types(counts.dtype, np.min_scalar_type(ceiling)), copy=False)


@kernel
def _slide(counts: Ints, ids: Ints, bounds: Ints, places: Ints, window: int) -> None:
    """Add every window to its word's row.

    Windows are sorted by row first, so that a row stays in the cache while all of its are added.
    """
    # The column words alone, in order, and how many of them come before each position.
    columns, before = np.empty(len(ids) + 1, np.uint32), np.zeros(len(ids) + 1, np.uint32)
    rows, slots = np.empty(len(ids), np.int32), np.zeros(len(counts) + 2, np.int64)
    seen = 0
    for at in range(len(ids)):
        row, column = places[ids[at], 0], places[ids[at], 1]
        rows[at], columns[seen] = row, column
        seen += column >= 0
        before[at + 1] = seen
        slots[row + 2] += 1
    slots[1] = 0
    slots = np.cumsum(slots)

    spans = np.empty((slots[-1], 2), np.uint32)
    for document in range(len(bounds) - 1):
        start, stop = bounds[document], bounds[document + 1]
        for at in range(start, stop):
            if rows[at] >= 0:
                slot = slots[rows[at] + 1]
                slots[rows[at] + 1] += 1
                spans[slot, 0] = before[max(at - window, start)]
                spans[slot, 1] = before[min(at + window + 1, stop)]

    own_column = np.full(len(counts), -1, np.int32)
    for row, column in places:
        if row >= 0:
            own_column[row] = column
    for row in range(len(counts)):
        cells = counts[row]
        for slot in range(slots[row], slots[row + 1]):
            for near in range(np.uint64(spans[slot, 0]), np.uint64(spans[slot, 1])):
                cells[columns[near]] += np.uint32(1)
        if own_column[row] >= 0:  # each window held its own centre
            cells[own_column[row]] -= np.uint32(slots[row + 1] - slots[row])
