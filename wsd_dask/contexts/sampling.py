"""Gathering each target's windows from all over a corpus into blocks on the workers.

Which windows are drawn, and which block each goes to, depends on the seed and the text alone: never
on the sharding or the number of workers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import getitem

import numpy as np

from wsd_dask.arrays import Floats, Ints, groups_of
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.encoder import Encoder, traits_of
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.windows import Windows, lottery, passages

BLOCK_BYTES = 64 << 20
PACKS_PER_WORKER = 4

Pack = dict[int, Windows]
"""Some targets' windows, which travel together to keep the number of tasks down."""


@dataclass(frozen=True)
class Sample:
    """Futures of `Pack`, and the targets in each. A large target is spread over several."""

    packs: list[tuple[Future, list[int]]]

    def packs_of(self) -> dict[int, list[Future]]:
        holders: dict[int, list[Future]] = {}
        for pack, targets in self.packs:
            for target in targets:
                holders.setdefault(target, []).append(pack)
        return holders


def count_occurrences(cluster: Cluster, batches: Sequence[Batch], targets: Targets) -> Ints:
    with cluster.stage("find occurrences"):
        return cluster.gather(cluster.reduce(sum, cluster.map(_count, batches, targets)))


def draw_windows(
    cluster: Cluster,
    batches: Sequence[Batch],
    targets: Targets,
    encoder: Future,
    *,
    counts: Ints,
    cap: int | None = None,
    seed: int = 0,
) -> Sample:
    """About ``cap`` windows of each target, or all. Those counted as zero are passed over."""
    sizes = counts if cap is None else np.minimum(counts, cap)
    block_rows = BLOCK_BYTES // max(
        cluster.gather(cluster.submit(traits_of, encoder)).row_bytes, 256
    )
    blocks = -(-sizes // block_rows)
    blocks += (blocks > 1) & (blocks % 2 == 1)  # workers mostly come in even numbers
    pack_rows = min(block_rows, sizes.sum() // (PACKS_PER_WORKER * cluster.workers))
    route = _Route(
        sizes / np.maximum(counts, 1), blocks, _first_packs(sizes, blocks, pack_rows), seed
    )
    numbers = range(int((route.first_pack + blocks).max()))
    with cluster.stage("cut windows"):
        pieces = cluster.map(_cut, batches, targets, encoder, route, len(numbers))
        packs = cluster.spread(
            _join, ([cluster.submit(getitem, piece, n) for piece in pieces] for n in numbers)
        )
        del pieces
        held = cluster.gather([cluster.submit(sorted, pack) for pack in packs])
    return Sample([(pack, inside) for pack, inside in zip(packs, held, strict=True) if inside])


@dataclass(frozen=True)
class _Route:
    """For each target: the share of passages drawn, and the packs that they are dealt into."""

    rate: Floats
    blocks: Ints
    first_pack: Ints
    seed: int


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


def _cut(batch: Batch, targets: Targets, encoder: Encoder, route: _Route, packs: int) -> list[Pack]:
    tokens, found = batch.search(targets)
    view = encoder.lens.over(tokens, batch.first_document)
    ticket = lottery(passages(tokens, found, batch.first_document), route.seed)
    drawn = ticket < route.rate[found.target]
    found, ticket = found[drawn], ticket[drawn]
    block = (ticket / route.rate[found.target] * route.blocks[found.target]).astype(np.int64)
    result: list[Pack] = [{} for _ in range(packs)]
    for key, rows in groups_of((route.first_pack[found.target] + block) << 32 | found.target):
        result[key >> 32][key & 0xFFFFFFFF] = view.cut(found[rows])
    return result


def _join(pieces: list[Pack]) -> Pack:
    targets = sorted({target for piece in pieces for target in piece})
    return {t: Windows.concatenate([piece[t] for piece in pieces if t in piece]) for t in targets}
