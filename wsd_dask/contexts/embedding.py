"""Sharing a text encoder's work among the workers, ahead of the tasks that need its vectors.

The tasks are small, so that the time left can be told, and a job that is stopped loses little.
"""

from collections.abc import Sequence

from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.sampling import Pack, Sampling
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.text_encoder import TextEncoder

ROWS_PER_TASK = 128


def embed_all(cluster: Cluster, sampling: Sampling) -> None:
    for wave in sampling.waves(cluster.workers):
        embed_packs(cluster, [pack for pack, _ in wave.draw(cluster)], wave.encoder.future)


def embed_packs(cluster: Cluster, packs: Sequence[Future], encoder: Future) -> None:
    sizes = cluster.gather([cluster.submit(len, pack) for pack in packs])
    with cluster.stage("encode contexts"):
        cluster.gather(
            [
                cluster.submit(_embed, pack, slice(start, start + ROWS_PER_TASK), encoder)
                for pack, size in zip(packs, sizes, strict=True)
                for start in range(0, size, ROWS_PER_TASK)
            ]
        )


def _embed(pack: Pack, rows: slice, encoder: TextEncoder) -> None:
    assert isinstance(pack.rows, Snippets)
    encoder.keep(pack.rows[rows])
