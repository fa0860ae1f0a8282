"""Documents with exactly the same text, within a corpus or between two."""

from collections.abc import Sequence

import numpy as np

from wsd_dask.arrays import Ints, bounds_of
from wsd_dask.cluster import Cluster
from wsd_dask.store import ArrayGroup, Segment, fingerprint


def count_repeats(cluster: Cluster, segments: Sequence[Segment]) -> int:
    """How many documents repeat an earlier one."""
    with cluster.stage("find duplicates"):
        return cluster.gather(
            cluster.submit(_count_repeats, cluster.map(Segment.digests, segments))
        )


def drop_repeats(
    cluster: Cluster, segments: Sequence[Segment], folder: ArrayGroup
) -> list[Segment]:
    """The same corpus with first copies only. Segments that lose documents are written anew."""
    with cluster.stage("drop duplicates"):
        firsts = cluster.submit(_first_copies, cluster.map(Segment.digests, segments))
        return cluster.gather(cluster.map(_keep_first_copies, enumerate(segments), firsts, folder))


def count_shared(cluster: Cluster, some: Sequence[Segment], others: Sequence[Segment]) -> int:
    """How many documents of ``some`` are also in ``others``."""
    with cluster.stage("compare corpora"):
        digests = [cluster.map(Segment.digests, segments) for segments in (some, others)]
        return cluster.gather(cluster.submit(_count_shared, *digests))


def _count_repeats(digests: list[Ints]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(np.concatenate(digests))) == 0))


def _count_shared(some: list[Ints], others: list[Ints]) -> int:
    return int(np.isin(np.concatenate(some), np.concatenate(others)).sum())


def _first_copies(digests: list[Ints]) -> list[Ints]:
    bounds = bounds_of([len(part) for part in digests])
    firsts = np.sort(np.unique(np.concatenate(digests), return_index=True)[1])
    groups = np.split(firsts, np.searchsorted(firsts, bounds[1:-1]))
    return [group - start for group, start in zip(groups, bounds, strict=False)]


def _keep_first_copies(
    entry: tuple[int, Segment], firsts: list[Ints], folder: ArrayGroup
) -> Segment:
    number, segment = entry
    kept = firsts[number]
    if len(kept) == segment.facts.documents:
        return segment
    group = folder / fingerprint(segment.name, kept.tolist())
    return Segment.find(group) or Segment.write(
        group,
        segment.tokens().select(kept),
        segment.documents().take(kept),
        segment.digests()[kept],
        segment.facts.skipped,
    )
