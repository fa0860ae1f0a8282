"""How each model is started and fitted, and how the paper's models choose K."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.blocks import Block, Vectors
from wsd_dask.contexts.encoder import Thresholds
from wsd_dask.discrimination import linkage, merging
from wsd_dask.discrimination.clustering import Clustering
from wsd_dask.discrimination.correlated import FullGaussian, TiedGaussian
from wsd_dask.discrimination.em import Fit, classify, expect, run_em
from wsd_dask.discrimination.fitting import Contexts, evenly, on_blocks
from wsd_dask.discrimination.gaussian import Gaussian
from wsd_dask.discrimination.kmeans import KMeans
from wsd_dask.discrimination.naive_bayes import NaiveBayes
from wsd_dask.discrimination.rounds import Procedure
from wsd_dask.discrimination.seeding import (
    group_average_means,
    informants_of_contexts,
    variance_of_contexts,
)
from wsd_dask.errors import WsdError

GAUSSIANS = {"diagonal": Gaussian, "tied": TiedGaussian, "full": FullGaussian}
SENSES_TRIED = range(2, 7)
SILHOUETTE_ROWS = 1_000
POOLED = 3  # restarts whose clusters make up one run of `merge`


@dataclass(frozen=True)
class Method:
    """A way to cluster one word's contexts."""

    model: str  # merge, nb-local, nb-global, kmeans or gaussian
    senses: int | None  # None chooses the number
    seeds: tuple[int, ...]  # one for each run
    covariance: str = "diagonal"
    smoothing: float = 0.01
    thresholds: Thresholds = field(default_factory=Thresholds)  # the encoder's


@dataclass(frozen=True)
class Runs:
    clustering: Clustering
    objective: Floats  # (R,)
    iterations: Ints  # (R,)
    computed: float = 1.0  # the share of the runs that were not copies of another

    @classmethod
    def of(cls, fit: Fit) -> "Runs":
        restarts, senses = fit.mixture.shape
        sense_of = np.tile(np.arange(senses), (restarts, 1))
        return cls(Clustering(fit.mixture, sense_of), fit.objective, fit.iterations)

    def best(self) -> Clustering:
        return self.clustering.restarts([self.objective.argmax()])


def fit_runs(method: Method, kmeans: Runs | None = None) -> Procedure[Runs]:
    """Fit every run. The Gaussian starts from ``kmeans``, if that has been fitted already."""
    contexts = yield from _count_enough(method)
    if method.model == "merge":
        return (yield from _split_and_merge(method, contexts))
    if method.senses is None:
        return (yield from _choose_by_silhouette(method, contexts))
    if method.model in ("nb-local", "nb-global"):
        return Runs.of((yield from _fit_bayes(method, method.senses)))
    if kmeans is None:
        means = yield from group_average_means(contexts, method.senses, list(method.seeds))
        kmeans = Runs.of((yield from run_em(KMeans.at(means))))
    if method.model == "kmeans":
        return kmeans
    assert isinstance(kmeans.clustering.mixture, KMeans)
    means, which = _distinct(kmeans.clustering.mixture.means)
    fit = yield from run_em((yield from seed_gaussian(means, method.covariance)))
    every_run = Fit(fit.mixture.restarts(which), fit.objective[which], fit.iterations[which])
    return replace(Runs.of(every_run), computed=len(means) / len(which))


def fit_contexts(method: Method, kmeans: Runs | None = None) -> Procedure[Runs]:
    """Like `fit_runs`, for requests that take `Contexts`, and for any encoder."""
    if not (method.model == "merge" and method.thresholds.by_linkage):
        return (yield from on_blocks(fit_runs(method, kmeans)))
    contexts = yield from on_blocks(_count_enough(method))
    parts, forms = yield partial(_some_rows, min(1, linkage.MOST_CONTEXTS / contexts))
    vectors, thresholds = np.concatenate(parts), method.thresholds
    senses = linkage.cluster(vectors, np.concatenate(forms), thresholds, method.senses)
    mixture = linkage.mixture_of(vectors, senses, thresholds.sharpness)
    same = np.zeros(len(method.seeds), np.int64)  # nothing here is left to chance
    clustering = Clustering(mixture, np.arange(senses.max() + 1)[None]).restarts(same)
    return Runs(clustering, np.zeros(len(same)), same + 1, computed=1 / len(same))


def _some_rows(share: float, contexts: Contexts) -> tuple[list[Floats], list[Ints]]:
    assert isinstance(contexts.block, Vectors)
    rows = evenly(len(contexts.block), share)
    return [contexts.block.rows(rows)], [contexts.form[rows]]


def fit_best(method: Method) -> Procedure[Clustering]:
    """The best run, with its senses numbered by falling share. Requests take `Contexts`."""
    clustering = (yield from fit_contexts(method)).best()
    (sizes,) = yield partial(_sense_sizes, clustering)
    # A sense that wins no context is given up, unless the user asked for that many.
    count = method.senses or np.count_nonzero(sizes)
    number = np.argsort(np.argsort(-sizes, kind="stable"))
    renumbered = np.where(number < count, number, 0)[clustering.sense_of]
    return replace(clustering, sense_of=renumbered)


def _sense_sizes(clustering: Clustering, contexts: Contexts) -> tuple[Ints]:
    decided = clustering.probabilities(contexts.block)[0].argmax(axis=0)
    return (np.bincount(decided, minlength=clustering.senses),)


def _distinct(means: Floats) -> tuple[Floats, Ints]:
    """The different solutions among K-means runs, and which each run reached.

    Most runs end in the same clusters, and from the same start EM would only repeat itself.
    """
    order = np.argsort(np.einsum("rkd,rkd->rk", means, means), axis=1)
    means = np.take_along_axis(means, order[..., None], axis=1)
    first = [np.isclose(means, run, rtol=1e-6).all(axis=(1, 2)).argmax() for run in means]
    distinct, which = np.unique(first, return_inverse=True)
    return means[distinct], which


def seed_gaussian(means: Floats, covariance: str) -> Procedure[Gaussian]:
    """Priors, means and covariances of the clusters of contexts nearest to each of these means."""
    variance = yield from variance_of_contexts()
    spheres = GAUSSIANS[covariance].around(means, variance)
    _, _, counts, *moments = yield partial(expect, spheres, True)
    return spheres.maximize(counts, tuple(moments))


def _fit_bayes(method: Method, senses: int) -> Procedure[Fit]:
    informants = yield from informants_of_contexts()
    if not len(informants) and senses > 1:
        raise WsdError("its contexts hold no common content words. Try a wider --window.")
    start = NaiveBayes.at_random(informants, senses, list(method.seeds), method.smoothing)
    return (yield from run_em(start))


def _split_and_merge(method: Method, contexts: int) -> Procedure[Runs]:
    runs = len(method.seeds)
    seeds = [seed * POOLED + restart for seed in method.seeds for restart in range(POOLED)]
    means, sizes, iterations = yield from merging.split_finely(contexts, method.senses or 1, seeds)
    means, sizes = means.reshape(runs, -1, means.shape[2]), sizes.reshape(runs, -1)
    merged = [
        merging.merge(*run, method.thresholds, method.senses, contexts)
        for run in zip(means, sizes, strict=True)
    ]
    shares, sense_of = map(np.array, zip(*merged, strict=True))
    clusters = merging.Clusters(
        means.astype(np.float32), np.full(runs, 1 / method.thresholds.sharpness), shares
    )
    # For unit vectors, this is minus the mean squared distance to a cluster's mean.
    objective = np.einsum("rk,rkd,rkd->r", sizes, means, means) / (POOLED * contexts) - 1
    return Runs(Clustering(clusters, sense_of), objective, iterations.reshape(runs, -1).max(axis=1))


def _choose_by_silhouette(method: Method, contexts: int) -> Procedure[Runs]:
    candidates = []
    for senses in [count for count in SENSES_TRIED if count < contexts] or [1]:
        candidates.append((yield from fit_runs(replace(method, senses=senses))))
    if len(candidates) == 1:
        return candidates[0]
    (scores,) = yield partial(_silhouettes, [runs.best() for runs in candidates])
    return candidates[int(np.argmax(scores))]


def _count_enough(method: Method) -> Procedure[int]:
    (contexts,) = yield _count
    if contexts < (method.senses or 1):
        raise WsdError(f"its sample holds only {contexts} occurrences. Raise --sample.")
    return contexts


def _count(block: Block) -> tuple[int]:
    return (len(block),)


def _silhouettes(candidates: list[Clustering], block: Block) -> tuple[Floats]:
    """Each candidate's summed silhouette, by cosine distance, over some rows of the block."""
    from sklearn.metrics import silhouette_samples
    from sklearn.metrics.pairwise import cosine_distances

    rows = slice(None, None, -(-len(block) // SILHOUETTE_ROWS))
    distances = cosine_distances(
        block.rows(rows) if isinstance(block, Vectors) else block.matrix[rows]
    )
    sums = np.zeros(len(candidates))
    for number, candidate in enumerate(candidates):
        labels = classify(candidate.mixture, block)[0, rows]
        if 1 < len(set(labels)) < len(labels):
            sums[number] = silhouette_samples(distances, labels, metric="precomputed").sum()
    return (sums,)
