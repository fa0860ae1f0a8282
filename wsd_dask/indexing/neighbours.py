"""Counting which words stand near which in a run of segments."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints, kernel, positions_in
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.tokens import Tokens
from wsd_dask.store import Segment

# A task takes no more than this, so that a lost worker costs little and a new one finds work.
WORDS_PER_TASK = 100_000_000
# Adding up one more block takes about as long as counting this many.
LEAST_WORDS_PER_TASK = 5_000_000
# Threads search this many for a few words in the time that worker processes take to start.
QUICKLY_SEARCHED_WORDS = 150_000_000
_COPIED, _WINDOWS_AT_ONCE = 32, 256


def even_groups(segments: Sequence[Segment], workers: int) -> list[list[Segment]]:
    """Segments in even groups, for tasks whose result is as large for one as for many."""
    words = sum(segment.facts.words for segment in segments)
    rounds = -(-words // (workers * WORDS_PER_TASK))
    count = min(workers * rounds, len(segments), -(-words // LEAST_WORDS_PER_TASK))
    if not count:
        return []
    groups: list[list[Segment]] = [[] for _ in range(count)]
    loads = np.zeros(len(groups))
    for segment in sorted(segments, key=lambda segment: -segment.facts.words):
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
        # A single word is likely to be a rare one, which the segment's word list may show it lacks.
        if len(rows) != 1 or conflation or segment.has_word(rows[0].as_py()):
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
    stream = tokens.stream
    # Windows are read from here in no order, so the fewer bytes, the more stay in the cache.
    kind = np.uint16 if len(columns) < 2**16 else np.uint32
    line: Ints = np.zeros(len(stream.ids) + _COPIED, kind)
    spans, slots = _windows_by_row(stream.ids, stream.bounds, places, window, len(rows), line)
    _add_windows(counts, line, spans, slots, 2 * window + 1)
    row, column = places[(places >= 0).all(axis=1)].T
    counts[row, column] -= np.diff(slots)[row].astype(counts.dtype)  # each window held its centre


def add_counts(blocks: list[Ints]) -> Ints:
    ceiling = sum(int(block.max(initial=0)) for block in blocks)
    return sum(blocks[1:], start=_widened(blocks[0], ceiling))


def _widened(counts: Ints, ceiling: int) -> Ints:
    return counts.astype(np.promote_types(counts.dtype, np.min_scalar_type(ceiling)), copy=False)


@kernel
def _windows_by_row(
    ids: Ints, bounds: Ints, places: Ints, window: int, height: int, line: Ints
) -> tuple[Ints, Ints]:
    """Fill ``line`` with the column words alone, and give each window's span in it.

    The windows of row ``r`` are ``spans[slots[r] : slots[r + 1]]``, so that a row can stay in the
    cache while all of its are added.
    """
    before = np.zeros(len(ids) + 1, np.uint32)  # how many column words precede each position
    rows, slots = np.empty(len(ids), np.int32), np.zeros(height + 2, np.int64)
    seen = 0
    for at in range(len(ids)):
        row, column = places[ids[at], 0], places[ids[at], 1]
        rows[at], line[seen] = row, column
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
    return spans, slots


@kernel
def _add_windows(counts: Ints, line: Ints, spans: Ints, slots: Ints, longest: int) -> None:
    """Windows are queued end to end by copies of one size, which leave no branch to mispredict."""
    queue = np.empty(_WINDOWS_AT_ONCE * longest + _COPIED, line.dtype)
    for row in range(len(counts)):
        cells = counts[row]
        for first in range(slots[row], slots[row + 1], _WINDOWS_AT_ONCE):
            filled = np.uint64(0)  # unsigned indices need no check for counting from the end
            for slot in range(first, min(first + _WINDOWS_AT_ONCE, slots[row + 1])):
                start = np.uint64(spans[slot, 0])
                length = np.uint64(spans[slot, 1]) - start
                for step in range(np.uint64(0), np.uint64(_COPIED)):
                    queue[filled + step] = line[start + step]
                for step in range(np.uint64(_COPIED), length):
                    queue[filled + step] = line[start + step]
                filled += length
            for at in range(filled):
                cells[queue[at]] += np.uint32(1)
