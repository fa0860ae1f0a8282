"""Gathering each target's rows from all over a corpus into blocks on the workers.

Which rows are drawn, and which block each goes to, depends on the seed and the text alone: never
on the sharding or the number of workers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import getitem
from typing import Any

import numpy as np

from wsd_dask.arrays import Columns, Floats, Ints, groups_of
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.balance import Balance
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.encoder import Encoder, RemoteEncoder
from wsd_dask.contexts.occurrences import Targets

BLOCK_BYTES = 64 << 20
WAVE_BYTES = 256 << 20  # of rows, for each worker
PACKS_PER_WORKER = 4


@dataclass(frozen=True)
class Pack(Columns):
    """Some targets' rows, which travel together to keep the number of tasks down."""

    rows: Columns
    target: Ints
    form: Ints  # which of the target's forms each occurrence is

    def targets(self) -> list[int]:
        return np.unique(self.target).tolist()

    def by_target(self) -> Iterator[tuple[int, "Pack"]]:
        return ((target, self[rows]) for target, rows in groups_of(self.target))


@dataclass(frozen=True)
class Sampling:
    """About ``cap`` rows of each target, or all. Those counted as zero are passed over."""

    batches: Sequence[Batch]
    targets: Targets
    encoder: RemoteEncoder
    counts: Ints
    cap: Ints | int | None = None
    seed: int = 0
    balance: Balance | None = None  # takes the place of ``cap``

    @property
    def sizes(self) -> Ints:
        if self.balance:
            return self.balance.sizes * (self.counts > 0)
        return self.counts if self.cap is None else np.minimum(self.counts, self.cap)

    def waves(self, workers: int) -> Iterator["Sampling"]:
        """The targets in groups whose rows fit in memory, for one pass over the corpus each."""
        ends = np.cumsum(self.sizes) * self.encoder.row_bytes
        count = -(-ends[-1] // (workers * WAVE_BYTES))
        wave_of = (ends - 1) * count // ends[-1]
        for wave in np.unique(wave_of[self.counts > 0]):
            counts = self.counts * (wave_of == wave)
            forms = [own if n else () for own, n in zip(self.targets.forms, counts, strict=True)]
            yield replace(self, targets=replace(self.targets, forms=forms), counts=counts)

    def draw(self, cluster: Cluster) -> list[tuple[Future, list[int]]]:
        """Futures of `Pack`, and the targets in each. A large target is spread over several."""
        route = self._route(cluster.workers)
        with cluster.stage("cut contexts"):
            pieces = cluster.map(_cut, self.batches, self.targets, self.encoder.future, route)
            columns = ([cluster.submit(getitem, p, n) for p in pieces] for n in range(route.packs))
            packs = [
                pack for (pack,) in cluster.spread(Pack.concatenate, ([each] for each in columns))
            ]
            del pieces
            held = cluster.gather([cluster.submit(Pack.targets, pack) for pack in packs])
        return [(pack, inside) for pack, inside in zip(packs, held, strict=True) if inside]

    def _route(self, workers: int) -> "_Route":
        sizes = self.sizes
        block_rows = BLOCK_BYTES // max(self.encoder.row_bytes, self.encoder.encoded_bytes)
        blocks = -(-sizes // block_rows)
        blocks += (blocks > 1) & (blocks % 2 == 1)  # workers mostly come in even numbers
        pack_rows = min(block_rows, sizes.sum() // (PACKS_PER_WORKER * workers))
        rate = sizes / np.maximum(self.counts, 1)
        return _Route(rate, blocks, _first_packs(sizes, blocks, pack_rows), self.seed, self.balance)


def count_occurrences(cluster: Cluster, batches: Sequence[Batch], targets: Targets) -> Ints:
    with cluster.stage("find occurrences"):
        return cluster.gather(cluster.reduce(sum, cluster.map(_count, batches, targets)))


@dataclass(frozen=True)
class _Route:
    """For each target: the share of passages drawn, and the packs that they are dealt into."""

    rate: Floats
    blocks: Ints
    first_pack: Ints
    seed: int
    balance: Balance | None

    @property
    def packs(self) -> int:
        return int((self.first_pack + self.blocks).max())


def _first_packs(sizes: Ints, blocks: Ints, pack_rows: int) -> Ints:
    first, opened, filled = np.zeros(len(sizes), np.int64), 0, np.inf
    for target in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        if blocks[target] > 1 or filled + sizes[target] > pack_rows:
            opened, filled = opened + blocks[target], 0
        first[target] = opened - blocks[target]
        filled += sizes[target]
    return first


def _count(batch: Batch, targets: Targets) -> Ints:
    return np.bincount(batch.search(targets)[1].target, minlength=len(targets.forms))


def _cut(batch: Batch, targets: Targets, encoder: Encoder[Any], route: _Route) -> list[Pack]:
    tokens, found = batch.search(targets)
    cut = encoder.cutter(tokens, batch.first_document)
    ticket = encoder.tickets(tokens, found, batch.first_document, route.seed)
    rate = route.balance.rates_of(batch, found) if route.balance else route.rate[found.target]
    drawn = ticket < rate
    found, ticket = found[drawn], ticket[drawn] / rate[drawn]
    block = (ticket * route.blocks[found.target]).astype(np.int64)
    rows_of = dict(groups_of(route.first_pack[found.target] + block))
    parts = (found[rows_of.get(pack, slice(0))] for pack in range(route.packs))
    return [
        Pack(cut(part), part.target.astype(np.int32), part.form.astype(np.int32)) for part in parts
    ]
