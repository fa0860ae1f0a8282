"""Building an encoder from a store, on the cluster."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsd_dask.arrays import Ints, groups_of
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.bags import BagEncoder
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.cloze_training import build_cloze, cloze_layer
from wsd_dask.contexts.encoder import RemoteEncoder
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.second_order import SecondOrderEncoder, select_locally
from wsd_dask.contexts.windows import Lens
from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import Counting, build_matrix
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.store import Store


@dataclass(frozen=True)
class Encoding:
    """The settings of an encoder."""

    kind: str  # cloze, nb-local, nb-global or second-order
    counting: Counting
    conflation: Conflation
    svd: int = 0
    dimensions: str = "global"


def is_built(store: Store, encoding: Encoding) -> bool:
    """Whether this is a cloze encoder that the store has already."""
    return (
        encoding.kind == "cloze"
        and cloze_layer(store, encoding.counting, encoding.conflation).exists()
    )


def build_encoder(
    cluster: Cluster, store: Store, encoding: Encoding, batches: Sequence[Batch], targets: Targets
) -> RemoteEncoder:
    """The targets' own contexts matter only to a local selection of dimensions."""
    return RemoteEncoder.of(cluster, _build(cluster, store, encoding, batches, targets))


def _build(
    cluster: Cluster, store: Store, encoding: Encoding, batches: Sequence[Batch], targets: Targets
) -> Future:
    counting = encoding.counting
    vocabulary = build_vocabulary(cluster, store, encoding.conflation)
    if not len(vocabulary.commonest(1, counting.stop_words)):
        raise WsdError("The corpus has only stop words. Give --stop-words a shorter list.")
    if encoding.kind == "cloze":
        return build_cloze(cluster, store, vocabulary, counting)
    size = None if encoding.kind == "nb-local" else counting.rows
    lens = cluster.submit(Lens.of, vocabulary, counting, size)
    if encoding.kind != "second-order":
        return cluster.submit(BagEncoder, lens)

    column_words = local_columns = None
    if encoding.dimensions != "global":
        with cluster.stage("select dimensions"):
            near = cluster.reduce(sum, cluster.map(_count_informants, batches, targets, lens))
            column_words, local_columns = cluster.gather(
                cluster.submit(_select, near, lens, encoding)
            )
    matrix = build_matrix(cluster, store, vocabulary, counting, column_words)
    encoder = cluster.submit(SecondOrderEncoder, lens, cluster.submit(matrix.dense), local_columns)
    if encoding.svd:
        return cluster.submit(SecondOrderEncoder.reduced, encoder, encoding.svd)
    return encoder


def _count_informants(batch: Batch, targets: Targets, lens: Lens) -> Ints:
    tokens, found = batch.search(targets)
    view = lens.over(tokens)
    counts = np.zeros((len(targets.forms), lens.content_words), np.int64)
    for target, rows in groups_of(found.target):
        ids = view.cut(found[rows]).informants()
        known = ids[(ids >= 0) & (ids < lens.content_words)]
        counts[target] = np.bincount(known, minlength=lens.content_words)
    return counts


def _select(near: Ints, lens: Lens, encoding: Encoding) -> tuple[list[str], Ints]:
    """The words that any target selects, and each target's places among them."""
    count, by_chi_square = encoding.counting.columns, encoding.dimensions == "chi2"
    chosen = np.array([select_locally(row, lens.frequency, count, by_chi_square) for row in near])
    union = np.unique(chosen)
    return lens.vocabulary.take(union).to_pylist(), np.searchsorted(union, chosen)
