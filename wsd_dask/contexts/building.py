"""Building an encoder from a store, on the cluster."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dask
import numpy as np

from wsd_dask.arrays import Ints, groups_of
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.bags import BagEncoder
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.cloze_training import build_cloze, cloze_layer
from wsd_dask.contexts.encoder import RemoteEncoder
from wsd_dask.contexts.kept_vectors import KeptVectors
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.second_order import SecondOrderEncoder, lazy_tables, select_locally
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.contexts.windows import WindowVocabulary
from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import Counting, build_matrix
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Store


@dataclass(frozen=True)
class EncoderSettings:
    encoder: str | TextEncoder  # or one to learn: cloze, nb-local, nb-global or second-order
    counting: Counting
    conflation: Conflation
    svd: int = 0
    dimensions: str = "global"


def is_built(store: Store, settings: EncoderSettings) -> bool:
    """Whether the store has the cloze encoder of these settings already."""
    return cloze_layer(store, settings.counting, settings.conflation).exists()


def build_encoder(
    cluster: Cluster,
    store: Store,
    settings: EncoderSettings,
    batches: Sequence[Batch],
    targets: Targets,
) -> RemoteEncoder:
    """The targets' own contexts matter only to a local selection of dimensions."""
    if isinstance(settings.encoder, TextEncoder):
        halves = tuple(half for group in settings.conflation.pseudowords for half in group)
        encoder = settings.encoder.for_job(kept_vectors(store, settings.encoder), halves)
        return RemoteEncoder.of(cluster, cluster.share(encoder))
    return RemoteEncoder.of(cluster, _learn(cluster, store, settings, batches, targets))


def kept_vectors(store: Store, encoder: TextEncoder) -> KeptVectors:
    """An encoder with no identity may be another tomorrow, so its vectors serve this job alone."""
    if encoder.kept:
        return encoder.kept
    identity = encoder.identity()
    return KeptVectors(store.layer("vectors", identity or uuid.uuid4().hex, apart=not identity))


def _learn(
    cluster: Cluster,
    store: Store,
    settings: EncoderSettings,
    batches: Sequence[Batch],
    targets: Targets,
) -> Future:
    counting = settings.counting
    vocabulary = build_vocabulary(cluster, store, settings.conflation)
    if not len(vocabulary.commonest(1, counting.stop_words)):
        raise WsdError("The corpus has only stop words. Give --stop-words a shorter list.")
    if settings.encoder == "cloze":
        return build_cloze(cluster, store, vocabulary, counting)
    size = None if settings.encoder == "nb-local" else counting.rows
    known = cluster.submit(WindowVocabulary.of, vocabulary, counting, size)
    # The study saves no model, so there every word counts, as in the paper.
    if not settings.conflation.pseudowords:
        known = cluster.submit(WindowVocabulary.without_rare, known)
    if settings.encoder != "second-order":
        return cluster.submit(BagEncoder, known)

    column_words = local_columns = None
    if settings.dimensions != "global":
        with cluster.stage("select dimensions"):
            near = cluster.reduce(sum, cluster.map(_count_informants, batches, targets, known))
            column_words, local_columns = cluster.gather(
                cluster.submit(_select, near, known, settings)
            )
    matrix = build_matrix(cluster, store, vocabulary, counting, column_words)
    tables = lazy_tables(matrix.to_dask(), local_columns, settings.svd)
    (computed,) = cluster.compute(dask.delayed(tables))
    return cluster.submit(_second_order, known, computed)


def _second_order(known: WindowVocabulary, tables: list[Any]) -> SecondOrderEncoder:
    word_vectors, *local = tables
    return SecondOrderEncoder(known, word_vectors[: known.content_words], *local)


def _count_informants(batch: Batch, targets: Targets, known: WindowVocabulary) -> Ints:
    tokens, found = batch.search(targets)
    cutter, size = known.cutter(tokens), known.content_words
    counts = np.zeros((len(targets.forms), size), np.int64)
    for target, rows in groups_of(found.target):
        ids = cutter.cut(found[rows]).informants()
        counts[target] = np.bincount(ids[(ids >= 0) & (ids < size)], minlength=size)
    return counts


def _select(
    near: Ints, known: WindowVocabulary, settings: EncoderSettings
) -> tuple[list[str], Ints]:
    """The words that any target selects, and each target's places among them."""
    count, by_chi_square = settings.counting.columns, settings.dimensions == "chi2"
    chosen = np.array([select_locally(row, known.frequency, count, by_chi_square) for row in near])
    union = np.unique(chosen)
    return known.words.take(union).to_pylist(), np.searchsorted(union, chosen)
