"""How each model is started and fitted, and how the paper's models choose K."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wsd_dask.arrays import Floats, Ints, unit_rows
from wsd_dask.contexts.blocks import Block, Vectors
from wsd_dask.discrimination import merging
from wsd_dask.discrimination.correlated import FullGaussian, TiedGaussian
from wsd_dask.discrimination.em import Fit, classify, climb, expect
from wsd_dask.discrimination.gaussian import Gaussian
from wsd_dask.discrimination.kmeans import KMeans
from wsd_dask.discrimination.model import Clustering
from wsd_dask.discrimination.naive_bayes import NaiveBayes
from wsd_dask.discrimination.rounds import Procedure
from wsd_dask.discrimination.seeding import group_average_means, survey_bags, survey_vectors
from wsd_dask.errors import WsdError

GAUSSIANS = {"diagonal": Gaussian, "tied": TiedGaussian, "full": FullGaussian}
SENSES_TRIED = range(2, 7)
SILHOUETTE_ROWS = 1_000
POOLED = 3  # restarts whose clusters make up one run of the cloze model


@dataclass(frozen=True)
class Recipe:
    model: str
    senses: int | None  # None chooses the number
    seeds: tuple[int, ...]  # one for each run
    covariance: str = "diagonal"
    smoothing: float = 0.01
    contrast: Floats | float = 1.0  # the encoder's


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


def fit_runs(recipe: Recipe, kmeans: Runs | None = None) -> Procedure[Runs]:
    """Fit every run. The Gaussian starts from ``kmeans``, if that has been fitted already."""
    (contexts,) = yield _count
    if contexts < (recipe.senses or 1):
        raise WsdError(f"its sample holds only {contexts} occurrences. Raise --sample.")
    if recipe.model == "cloze":
        return (yield from _fit_cloze(recipe, contexts))
    if recipe.senses is None:
        return (yield from _choose_by_silhouette(recipe, contexts))
    if recipe.model in ("nb-local", "nb-global"):
        return Runs.of((yield from _fit_bayes(recipe, recipe.senses)))
    if kmeans is None:
        means = yield from group_average_means(contexts, recipe.senses, list(recipe.seeds))
        kmeans = Runs.of((yield from climb(KMeans.at(means))))
    if recipe.model == "kmeans":
        return kmeans
    assert isinstance(kmeans.clustering.mixture, KMeans)
    means, which = _distinct(kmeans.clustering.mixture.means)
    fit = yield from climb((yield from seed_gaussian(means, recipe.covariance)))
    every_run = Fit(fit.mixture.restarts(which), fit.objective[which], fit.iterations[which])
    return replace(Runs.of(every_run), computed=len(means) / len(which))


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
    variance = yield from survey_vectors()
    spheres = GAUSSIANS[covariance].around(means, variance)
    _, _, counts, *moments = yield partial(expect, spheres, True)
    return spheres.maximize(counts, tuple(moments))


def _fit_bayes(recipe: Recipe, senses: int) -> Procedure[Fit]:
    informants = yield from survey_bags()
    if not len(informants):
        raise WsdError("its contexts hold no content words. Try a wider --window.")
    start = NaiveBayes.at_random(informants, senses, list(recipe.seeds), recipe.smoothing)
    return (yield from climb(start))


def _fit_cloze(recipe: Recipe, contexts: int) -> Procedure[Runs]:
    runs = len(recipe.seeds)
    seeds = [seed * POOLED + restart for seed in recipe.seeds for restart in range(POOLED)]
    means, sizes, iterations = yield from merging.split_finely(contexts, recipe.senses or 1, seeds)
    means, sizes = means.reshape(runs, -1, means.shape[2]), sizes.reshape(runs, -1)
    merged = [
        merging.merge(*run, recipe.contrast, recipe.senses, contexts)
        for run in zip(means, sizes, strict=True)
    ]
    shares, sense_of = map(np.array, zip(*merged, strict=True))
    clusters = merging.Clusters(
        means.astype(np.float32), np.full(runs, 1 / merging.SHARPNESS), shares
    )
    # For unit vectors, this is minus the mean squared distance to a cluster's mean.
    objective = np.einsum("rk,rkd,rkd->r", sizes, means, means) / (POOLED * contexts) - 1
    return Runs(Clustering(clusters, sense_of), objective, iterations.reshape(runs, -1).max(axis=1))


def _choose_by_silhouette(recipe: Recipe, contexts: int) -> Procedure[Runs]:
    candidates = []
    for senses in [count for count in SENSES_TRIED if count < contexts] or [1]:
        candidates.append((yield from fit_runs(replace(recipe, senses=senses))))
    (scores,) = yield partial(_silhouettes, [runs.best() for runs in candidates])
    return candidates[int(np.argmax(scores))]


def _count(block: Block) -> tuple[int]:
    return (len(block),)


def _silhouettes(candidates: list[Clustering], block: Block) -> tuple[Floats]:
    """Each candidate's summed silhouette, by cosine distance, over some rows of the block."""
    rows = slice(None, None, -(-len(block) // SILHOUETTE_ROWS))
    if isinstance(block, Vectors):
        units = unit_rows(block.rows(rows))
        cosines = units @ units.T
    else:
        shared = (block.matrix[rows] @ block.matrix[rows].T).toarray()
        lengths = np.sqrt(np.maximum(shared.diagonal(), 1))
        cosines = shared / np.outer(lengths, lengths)
    labelings = (classify(candidate.mixture, block)[0, rows] for candidate in candidates)
    return (np.array([silhouettes(1 - cosines, labels).sum() for labels in labelings]),)


def silhouettes(distances: Floats, labels: Ints) -> Floats:
    """As scikit-learn's ``silhouette_samples``, whose import alone would outlast most fits."""
    members = labels[:, None] == np.unique(labels)
    sizes, sums = members.sum(axis=0), distances @ members
    if len(sizes) == 1:
        return np.zeros(len(labels))
    mates = members @ sizes - 1
    within = (sums[members] - distances.diagonal()) / np.maximum(mates, 1)
    nearest = np.where(members, np.inf, sums / sizes).min(axis=1)
    return (nearest - within) / np.maximum(np.maximum(within, nearest), 1e-12) * (mates > 0)
