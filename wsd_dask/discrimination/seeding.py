"""Starting points: totals over the contexts, and group-average clustering of a few of them."""

from functools import partial
from math import isqrt

import numpy as np

from wsd_dask.arrays import Floats, Ints, unit_rows
from wsd_dask.contexts.blocks import Bags, Vectors
from wsd_dask.discrimination.rounds import Procedure


def variance_of_contexts() -> Procedure[Floats]:
    """The contexts' variance in each dimension."""
    contexts, sums, squares = yield _vector_totals
    return np.maximum(squares / contexts - (sums / contexts) ** 2, 0)


def informants_of_contexts() -> Procedure[Ints]:
    """The words that occur in any context."""
    (informants,) = yield _informants
    return np.unique(np.concatenate(informants))


def draw_vectors(contexts: int, count: int, seeds: list[int]) -> Procedure[list[Floats]]:
    """For each seed, at least ``count`` random vectors, or all if there are fewer."""
    draws = yield partial(_draw, count / contexts, seeds)
    return [np.concatenate(parts) for parts in draws]


def group_average_means(contexts: int, senses: int, seeds: list[int]) -> Procedure[Floats]:
    """(R, K, d): the means of K groups among √I random vectors, for each seed."""
    samples = yield from draw_vectors(contexts, max(isqrt(contexts), 2 * senses), seeds)
    groups = [group_by_average_cosine(sample, senses) for sample in samples]
    return np.array(
        [
            [sample[group == number].mean(axis=0) for number in range(senses)]
            for sample, group in zip(samples, groups, strict=True)
        ]
    )


def group_by_average_cosine(vectors: Floats, groups: int) -> Ints:
    from scipy.cluster.hierarchy import fcluster, linkage

    if groups == 1:
        return np.zeros(len(vectors), np.int64)
    units = unit_rows(vectors)
    distances = np.maximum(1 - units @ units.T, 0)[np.triu_indices(len(units), 1)]
    tree = linkage(distances, "average")
    tree[:, 2] = np.arange(1, len(tree) + 1)  # tied heights would leave fewer groups than asked
    return fcluster(tree, len(units) - groups + 0.5, "distance") - 1


def _vector_totals(block: Vectors) -> tuple[int, Floats, Floats]:
    squares = sum((block.matrix[rows] ** 2).sum(axis=0).astype(float) for rows in block.chunks())
    return len(block), len(block) * block.origin, squares + len(block) * block.origin**2


def _informants(block: Bags) -> tuple[list[Ints]]:
    return ([block.informants],)


def _draw(share: float, seeds: list[int], block: Vectors) -> tuple[list[Floats], ...]:
    count = min(len(block), int(np.ceil(share * len(block))))
    picks = (np.random.default_rng(seed).choice(len(block), count, replace=False) for seed in seeds)
    return tuple([block.rows(pick)] for pick in picks)
