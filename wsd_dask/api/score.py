"""``wsd score``: predictions against gold labels."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from wsd_dask.api.verb import verb
from wsd_dask.evaluation.alignment import read_aligned
from wsd_dask.evaluation.scoring import score_labels
from wsd_dask.options.declare import listed
from wsd_dask.options.score import ScoreOptions
from wsd_dask.report.score import ScoreResult


@verb(ScoreOptions)
def score(options: ScoreOptions) -> ScoreResult:
    rows = read_aligned(
        options.gold,
        options.predicted,
        words=listed(options.word),
        are_clusters=None if options.kind == "auto" else options.kind == "clusters",
        encoding=options.encoding,
    )
    has_cluster = options.workers or options.scheduler or options.client
    scores = score_labels(
        rows.words,
        rows.gold,
        rows.predicted,
        clusters=rows.are_clusters,
        resamples=options.resamples,
        seed=options.seed,
        spread=partial(_on_cluster, options) if has_cluster else map,
    )
    return ScoreResult.of(rows, scores)


def _on_cluster(options: ScoreOptions, task: Callable[..., Any], items: list[Any]) -> Iterator[Any]:
    from wsd_dask.cluster import connect

    with connect(options) as cluster, cluster.stage("resample"):
        yield from cluster.gather(cluster.map(task, items))
