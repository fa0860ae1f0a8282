"""Topical and positional word vectors: counts on the workers, then PPMI and SVD."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Floats, Ints, kernel, positions_in, unit_rows
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.cloze import QUANTUM, WordVectors, positional_rows
from wsd_dask.contexts.svd import leading_axes
from wsd_dask.contexts.windows import MARKS, REACH, WindowVocabulary
from wsd_dask.indexing.cooccurrence import Counting, build_matrix
from wsd_dask.indexing.neighbours import add_counts, even_groups
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.store import Segment, Store

TOPICAL_DIMENSIONS = 128
POSITIONAL_DIMENSIONS = 64
KNOWN_WORDS = 120_000  # names and terms far down the list often settle a sense
POSITIONAL_CONTEXTS = 500  # the commonest tokens, whose places around a word are counted
CONTEXT_SMOOTHING = 0.75
BANDS = 4  # of the matrix's rows; the same for any cluster, so that sums are rounded alike


def build_word_vectors(
    cluster: Cluster, store: Store, vocabulary: Vocabulary, counting: Counting
) -> Future:
    """`WordVectors`. Words too rare for a row of the matrix get the mean of their contexts."""
    matrix = build_matrix(cluster, store, vocabulary, counting)
    known = cluster.submit(
        WindowVocabulary.of, vocabulary, counting, max(KNOWN_WORDS, counting.rows)
    )
    groups = even_groups(store.segments, cluster.workers)
    bands = pairwise(np.linspace(0, matrix.shape[0], BANDS + 1, dtype=int).tolist())
    counts = [cluster.submit(matrix.dense, *band) for band in bands]
    common = cluster.submit(_centred, _embed(cluster, counts, TOPICAL_DIMENSIONS))
    places = cluster.map(_count_places, groups, known, vocabulary, matrix.shape[0])
    counts = [cluster.reduce(add_counts, places, fan_in=2)]
    positional = _embed(cluster, counts, POSITIONAL_DIMENSIONS)
    rare = cluster.reduce(sum, cluster.map(_sum_rare_contexts, groups, known, common), fan_in=2)
    return cluster.submit(_assemble, known, common, rare, positional)


def _embed(cluster: Cluster, bands: list[Future], dimensions: int) -> Future:
    """Unit rows of U√S, from the SVD of the positive pointwise mutual information."""
    totals = cluster.reduce(sum, [cluster.submit(_column_totals, band) for band in bands])
    ppmi = [cluster.submit(_ppmi, band, totals) for band in bands]
    gram = cluster.reduce(sum, [cluster.submit(_gram, band) for band in ppmi])
    axes = cluster.submit(_scaled_axes, gram, dimensions)
    return cluster.submit(np.vstack, [cluster.submit(_project, band, axes) for band in ppmi])


def _column_totals(counts: Ints | Floats) -> Floats:
    return counts.sum(axis=0, dtype=float)


def _ppmi(counts: Ints | Floats, column_totals: Floats) -> Floats:
    ppmi, context = counts.astype(np.float32), column_totals**CONTEXT_SMOOTHING + 1e-9
    ppmi /= np.maximum(ppmi.sum(axis=1, keepdims=True), 1)
    ppmi *= (context.sum() / context).astype(np.float32)
    return np.log(np.maximum(ppmi, 1, out=ppmi), out=ppmi)


def _gram(rows: Floats) -> Floats:
    return rows.T @ rows


def _scaled_axes(gram: Floats, dimensions: int) -> Floats:
    values, axes = leading_axes(gram, dimensions)
    return axes / np.sqrt(values + 1e-3 * values[0] + 1e-9).astype(np.float32)


def _project(rows: Floats, axes: Floats) -> Floats:
    return unit_rows(rows @ axes)


def _centred(vectors: Floats) -> Floats:
    return unit_rows(vectors - vectors.mean(axis=0))


def _count_places(
    segments: list[Segment], known: WindowVocabulary, vocabulary: Vocabulary, common: int
) -> Ints:
    """(`positional_rows`, places × contexts)"""
    commonest = vocabulary.commonest(POSITIONAL_CONTEXTS - len(MARKS))["word"].to_pylist()
    contexts = positions_in(known.words, pa.array([*commonest, *MARKS]))
    # The unknown token, whose id is -1, comes last.
    rows = positional_rows(np.append(np.arange(len(known.words)), -1), known, common)
    places = np.stack([rows, np.append(contexts, -1)], axis=1).astype(np.int32)
    shape = rows[-1] + 1, 2 * REACH, len(commonest) + len(MARKS)
    counts = np.zeros(shape, np.uint32)  # a cell gains at most one for each token of the group
    for segment in segments:
        _add_places(counts, known.cutter(segment.tokens()).symbols(), places)
    return counts.reshape(len(counts), -1)


def _sum_rare_contexts(segments: list[Segment], known: WindowVocabulary, common: Floats) -> Ints:
    """In integers, so that the order of adding makes no difference."""
    weights = known.idf[: len(common), None]
    table = _quantized(common * weights / weights.max())
    sums = np.zeros((known.content_words - len(common), common.shape[1]), np.int64)
    for segment in segments if len(sums) else []:
        cutter = known.cutter(segment.tokens())
        stream = cutter.tokens.stream
        _add_contexts(sums, cutter.word_ids[stream.ids], stream.bounds, table, known.width)
    return sums


def _assemble(
    known: WindowVocabulary, common: Floats, rare_sums: Ints, positional: Floats
) -> WordVectors:
    rare = unit_rows(rare_sums.astype(np.float32))
    rare = unit_rows(rare - rare.sum(axis=0) / max(1, len(rare)))
    return WordVectors(known, _quantized(np.concatenate([common, rare])), positional)


def _quantized(vectors: Floats) -> Ints:
    return np.rint(vectors * QUANTUM).astype(np.int8)


@kernel
def _add_places(counts: Ints, symbols: Ints, places: Ints) -> None:
    rows, contexts = np.empty(len(symbols), np.int32), np.empty(len(symbols), np.int32)
    for at, symbol in enumerate(symbols):
        rows[at], contexts[at] = places[symbol, 0], places[symbol, 1]
    for at in range(len(symbols)):
        for slot in range(2 * REACH):
            near = at + slot - REACH + (slot >= REACH)
            if 0 <= near < len(symbols) and contexts[near] >= 0:
                counts[rows[at], slot, contexts[near]] += np.uint32(1)


@kernel
def _add_contexts(sums: Ints, ids: Ints, bounds: Ints, table: Ints, width: int) -> None:
    common, total = len(table), np.empty(table.shape[1], np.int32)
    for document in range(len(bounds) - 1):
        start, stop = bounds[document], bounds[document + 1]
        for at in range(start, stop):
            if common <= ids[at] < common + len(sums):
                total[:] = 0
                for word in ids[max(start, at - width) : min(stop, at + width + 1)]:
                    if 0 <= word < common:
                        vector = table[word]
                        for d in range(len(total)):
                            total[d] += vector[d]
                row = sums[ids[at] - common]
                for d in range(len(total)):
                    row[d] += total[d]
