"""Fitting the cloze regression in one map-reduce, and keeping the encoder in the store."""

from dataclasses import asdict, replace
from itertools import product

import numpy as np

from wsd_dask.arrays import Floats, Ints, State, scramble
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.cloze import WHITENING, ClozeEncoder, WordVectors
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.svd import leading_axes
from wsd_dask.contexts.windows import WindowCutter
from wsd_dask.contexts.word_vectors import build_word_vectors
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.indexing.vocabulary import Vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import ArrayGroup, Segment, Store

# Part of the layer's name. Raise it when the method changes, so that stored encoders are rebuilt.
METHOD_VERSION = 2
GAPS = 400_000
RIDGE = 2e-3
DIMENSIONS = 128
LEAST_TASKS = 4  # a small corpus has as many gaps as a large one, in fewer segments
_ROWS_AT_ONCE = 8_192


def cloze_layer(store: Store, counting: Counting, conflation: Conflation) -> ArrayGroup:
    settings = METHOD_VERSION, asdict(counting), asdict(conflation)
    return store.layer("cloze", settings, apart=bool(conflation.pseudowords))


def build_cloze(
    cluster: Cluster, store: Store, vocabulary: Vocabulary, counting: Counting
) -> Future:
    """A `ClozeEncoder`, which is fitted only if the store does not have it yet."""
    conflation = vocabulary.conflation
    group = cloze_layer(store, counting, conflation)
    if not group.exists():
        with cluster.stage("learn word vectors"):
            words = build_word_vectors(cluster, store, vocabulary, counting)
            rates = cluster.gather(cluster.submit(_thinning, words))
        with cluster.stage("fit cloze regression"):
            lanes = -(-LEAST_TASKS // len(store.segments))
            shares = product(store.segments, (slice(lane, None, lanes) for lane in range(lanes)))
            products = cluster.reduce(sum, cluster.map(_products, shares, words, rates))
            cluster.gather(cluster.submit(_solve, products, words, group))
    return cluster.submit(_load, group, conflation)


def _thinning(words: WordVectors) -> Floats:
    """How likely each use of a common word is to become a gap, so that all get about as many."""
    frequency = words.vocabulary.frequency[: words.common]
    ascending = frequency[::-1]
    totals = np.cumsum(ascending) + ascending * np.arange(len(ascending))[::-1]
    cap = np.interp(GAPS, [0, *totals], [0, *ascending])
    return np.minimum(1, cap / frequency)


def _products(share: tuple[Segment, slice], words: WordVectors, rates: Floats) -> Floats:
    """Xᵀ[X, Y] over a share of a segment's gaps, where X ends in a column of ones."""
    segment, lane = share
    cutter = words.vocabulary.cutter(segment.tokens(), segment.first_document)
    gaps, missing = _choose_gaps(cutter, rates, lane)
    answers, total = words.answers(), 0
    for start in range(0, max(1, len(gaps)), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        x = words.features(cutter.cut(gaps[rows]))
        x = np.column_stack([x, np.ones(len(x), np.float32)])
        total += np.hstack([x.T @ x, x.T @ answers[missing[rows]]], dtype=float)
    return np.asarray(total)


def _choose_gaps(cutter: WindowCutter, rates: Floats, lane: slice) -> tuple[Occurrences, Ints]:
    tokens, stream = cutter.tokens, cutter.tokens.stream
    is_common = (cutter.word_ids >= 0) & (cutter.word_ids < len(rates))
    chance = np.where(is_common, rates.take(cutter.word_ids, mode="clip"), 0).astype(np.float32)
    at = _draw(stream.ids, stream.bounds, chance, cutter.first_document)[lane]
    first = stream.tokens[at].astype(np.int64)
    zero, length = np.zeros_like(first), tokens.form_lengths[tokens.ids[first]]
    gaps = Occurrences(zero, zero, first, first + 1, zero, tokens.document_of(first), zero, length)
    return gaps, cutter.word_ids[stream.ids[at]]


def _draw(ids: Ints, bounds: Ints, chance: Floats, first_document: int) -> Ints:
    """Each word's ticket depends on its document's number and its place there, and no more."""
    origins = scramble(np.arange(len(bounds) - 1) + first_document) - bounds[:-1].astype(np.uint64)
    tickets = np.repeat(origins.astype(np.uint32), np.diff(bounds))
    tickets += np.arange(len(ids), dtype=np.uint32)
    tickets *= np.uint32(0x9E3779B9)  # steps of the golden ratio spread evenly
    return np.flatnonzero(tickets < (chance * np.float32(2**32))[ids])


def _solve(products: Floats, words: WordVectors, group: ArrayGroup) -> None:
    size = len(products) - 1
    moments = products / max(products[size, size], 1)
    mean = moments[size, :size]
    centred = moments[:size] - np.outer(mean, moments[size])
    covariance = centred[:, :size]
    weights = np.linalg.solve(covariance + RIDGE * np.eye(size), centred[:, size + 1 :])
    values, axes = leading_axes(weights.T @ covariance @ weights, DIMENSIONS)
    variances = values**2 + 1e-4 * values[0] ** 2 + 1e-12
    axes = axes * variances**WHITENING * _reliability(variances, axes, words, size)
    weights = weights @ axes
    fitted = (array.astype(np.float32) for array in (weights, -mean @ weights, axes, variances))
    arrays = ClozeEncoder(words.vocabulary, words.topical, words.positional, *fitted).state().arrays
    group.write(arrays, {"arrays": list(arrays)})


def _reliability(variances: Floats, axes: Floats, words: WordVectors, features: int) -> Floats:
    """The share of each axis's variance that is more than a regression on noise would explain.

    In a small corpus most axes are noise, and whitening would blow them up into false senses.
    """
    answers, gaps = (
        words.answers() @ axes,
        words.vocabulary.frequency[: words.common] * _thinning(words),
    )
    mean = np.average(answers, axis=0, weights=gaps)
    total = np.average((answers - mean) ** 2, axis=0, weights=gaps)
    by_chance = (np.sqrt(features) + np.sqrt(len(axes))) ** 2 / gaps.sum()
    return np.maximum(1 - by_chance * total / variances, 0.01)


def _load(group: ArrayGroup, conflation: Conflation) -> ClozeEncoder:
    names = (group.attributes() or {})["arrays"]
    encoder = ClozeEncoder.from_state(State({}, {name: group.read(name) for name in names}))
    vocabulary = replace(encoder.vocabulary, conflation=conflation)
    return replace(encoder, vocabulary=vocabulary).without_rare()
