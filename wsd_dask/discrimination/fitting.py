"""Running a procedure for each word of a sample, on the cluster."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.contexts.blocks import Block
from wsd_dask.contexts.embedding import embed_packs
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.sampling import Pack, Sampling
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.student import Glance
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.discrimination.rounds import Outcome, Procedure, Request, run_here, run_in_rounds

T = TypeVar("T")

Procedures: TypeAlias = Mapping[int, Callable[[], Procedure[T]]]
"""For each target, how to start its procedure."""


@dataclass(frozen=True)
class Contexts:
    """What a request is given: a block, and which of the target's forms each context had."""

    block: Block
    form: Ints
    glance: Callable[[], Glance] | None = None  # of a text encoder

    def __sizeof__(self) -> int:
        return self.block.nbytes + self.form.nbytes


def evenly(count: int, share: float) -> Ints:
    """A share of so many rows, at even steps."""
    return np.linspace(0, count, round(share * count), endpoint=False).astype(np.int64)


def on_blocks(procedure: Procedure[T]) -> Procedure[T]:
    """Make a procedure whose requests take a `Block` into one whose requests take `Contexts`."""
    total: Any = None
    while True:
        try:
            request = procedure.send(total)
        except StopIteration as stop:
            return stop.value
        total = yield partial(_ask_block, request)


def _ask_block(request: Request, contexts: Contexts) -> tuple[Any, ...]:
    return request(contexts.block)


def run_for_words(
    cluster: Cluster, stage: str, sampling: Sampling, procedures: Procedures[T]
) -> dict[int, Outcome[T]]:
    """Words of several blocks go through map-reduce rounds together.

    For a word of one block the reduction is trivial, so its rounds all run inside one task.
    """
    outcomes: dict[int, Outcome[T]] = {}
    for wave in sampling.waves(cluster.workers):
        outcomes |= _run_wave(cluster, stage, wave, procedures)
    return outcomes


def _run_wave(
    cluster: Cluster, stage: str, wave: Sampling, procedures: Procedures[T]
) -> dict[int, Outcome[T]]:
    packs, encoder = wave.draw(cluster), wave.encoder.future
    if wave.encoder.is_costly:
        embed_packs(cluster, [pack for pack, _ in packs], encoder)
    holders = defaultdict(list)
    for pack, targets in packs:
        holders[targets[0]].append(pack)
    large = {target: held for target, held in holders.items() if len(held) > 1}
    with cluster.stage(stage):
        small = [
            cluster.submit(
                _fit_whole_words, pack, encoder, cluster.share({t: procedures[t] for t in targets})
            )
            for pack, targets in packs
            if targets[0] not in large
        ]
        blocks = cluster.spread(_encode_block, large.values(), encoder)
        jobs = {t: (procedures[t](), own) for t, own in zip(large, blocks, strict=True)}
        return dict(ChainMap(run_in_rounds(cluster, jobs), *cluster.gather(small)))


def _encode(pack: Pack, encoder: Encoder[Any]) -> Iterator[tuple[int, Contexts]]:
    for target, own in pack.by_target():
        glance = None
        if isinstance(encoder, TextEncoder) and isinstance(own.rows, Snippets):
            glance = partial(encoder.glance, own.rows)
        yield target, Contexts(encoder.encode(own.rows, target), own.form, glance)


def _encode_block(pack: Pack, encoder: Encoder[Any]) -> Contexts:
    ((_, contexts),) = _encode(pack, encoder)
    return contexts


def _fit_whole_words(
    pack: Pack, encoder: Encoder[Any], procedures: Procedures[T]
) -> dict[int, Outcome[T]]:
    return {t: run_here(procedures[t](), [contexts]) for t, contexts in _encode(pack, encoder)}
