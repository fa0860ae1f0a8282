"""Running a procedure for each word of a sample, on the cluster."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.blocks import Block
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.sampling import Pack, Sample
from wsd_dask.contexts.windows import Windows
from wsd_dask.discrimination.rounds import Outcome, Procedure, run_here, run_in_rounds

T = TypeVar("T")


@dataclass(frozen=True)
class Contexts:
    """What a request is given: a block, with the windows that it was encoded from."""

    windows: Windows
    block: Block

    def __sizeof__(self) -> int:
        return self.windows.__sizeof__() + self.block.nbytes


def block_of(contexts: Contexts) -> Block:
    return contexts.block


def run_for_words(
    cluster: Cluster,
    sample: Sample,
    encoder: Future,
    procedures: Mapping[int, Callable[[], Procedure[T]]],
) -> dict[int, Outcome[T]]:
    """Words of several blocks go through map-reduce rounds together.

    For a word of one block the reduction is trivial, so its rounds all run inside one task.
    """
    spread = {target: packs for target, packs in sample.packs_of().items() if len(packs) > 1}
    whole = [
        cluster.submit(
            _fit_whole_words, pack, encoder, cluster.share({t: procedures[t] for t in targets})
        )
        for pack, targets in sample.packs
        if targets[0] not in spread
    ]
    outcomes = {t: outcome for part in cluster.gather(whole) for t, outcome in part.items()}
    blocks = iter(cluster.spread(_encode, [p for packs in spread.values() for p in packs], encoder))
    jobs = {t: (procedures[t](), [next(blocks) for _ in packs]) for t, packs in spread.items()}
    return outcomes | run_in_rounds(cluster, jobs)


def _encode(pack: Pack, encoder: Encoder) -> Contexts:
    ((target, windows),) = pack.items()
    return Contexts(windows, encoder.encode(windows, target))


def _fit_whole_words(
    pack: Pack, encoder: Encoder, procedures: Mapping[int, Callable[[], Procedure[T]]]
) -> dict[int, Outcome[T]]:
    return {
        target: run_here(procedures[target](), [_encode({target: windows}, encoder)])
        for target, windows in pack.items()
    }
