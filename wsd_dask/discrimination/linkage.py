"""The senses of a text encoder's vectors: an average-link tree, cut finely and merged again.

Two groups are one sense if their uses are about as like each other's as they are like their own.
That ratio does not depend on how noisy a word's vectors are, so one threshold serves every word.
"""

from collections.abc import Iterator

import numpy as np

from wsd_dask.arrays import Floats, Ints, groups_of, unit_rows
from wsd_dask.contexts.encoder import Thresholds
from wsd_dask.discrimination.merging import Clusters

MOST_CONTEXTS = 1_000
GROUPS_PER_ROOT = 1.5
LEAST_CONTEXTS = 2
FEW_CONTEXTS_PENALTY = 0.1  # similarities of a handful of uses are mostly chance
FORM_SHIFT = 0.5
LEAST_COHESION = 0.02
# A word whose uses are all much alike seldom has two senses.
USUAL_COHESION, COHESION_BONUS = 0.55, 0.4


def cluster(
    vectors: Floats, forms: Ints, thresholds: Thresholds, senses: int | None = None
) -> Ints:
    """Each vector's sense. ``senses`` fixes how many there are."""
    vectors = _forms_together(vectors, forms)
    groups = _small_groups(vectors, thresholds.least_share, senses or 1)
    penalty = thresholds.size_penalty_if_given if senses else thresholds.size_penalty
    for score, sense_of in _merges(vectors, groups, thresholds.unrelated, penalty):
        if sense_of.max() < senses if senses else score < thresholds.alike:
            break
    return sense_of[groups]


def unity(vectors: Floats, thresholds: Thresholds) -> float:
    """The highest `Thresholds.alike` at which these vectors are one sense."""
    groups = _small_groups(vectors, thresholds.least_share, 1)
    merges = _merges(vectors, groups, thresholds.unrelated, thresholds.size_penalty)
    return min((score for score, sense_of in merges if sense_of.any()), default=1.0)


def mixture_of(vectors: Floats, senses: Ints, sharpness: float) -> Clusters:
    """What gives any vector, new or old, its senses' probabilities."""
    means = _means(vectors, senses).astype(np.float32)
    priors = np.sqrt(np.bincount(senses))  # the full shares would drown a rare sense's uses
    return Clusters(means[None], np.array([1 / sharpness]), priors[None] / priors.sum())


def _forms_together(vectors: Floats, forms: Ints) -> Floats:
    """Or tense would split senses. Only part of the way, since a form may have its own sense."""
    moved, mean = vectors.copy(), vectors.mean(axis=0)
    for _, rows in groups_of(forms):
        moved[rows] -= FORM_SHIFT * (vectors[rows].mean(axis=0) - mean)
    return unit_rows(moved)


def _small_groups(vectors: Floats, least_share: float, needed: int) -> Ints:
    """Many groups, so that a rare sense gets one. Strays join the nearest."""
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import squareform

    count = len(vectors)
    if count == 1:
        return np.zeros(1, np.int64)
    distances = squareform(np.maximum(1 - vectors @ vectors.T, 0), checks=False)
    cut = min(count, max(needed, int(GROUPS_PER_ROOT * np.sqrt(count))))
    groups = cut_tree(linkage(distances, "average"), cut)[:, 0]
    sizes = np.bincount(groups)
    large = np.count_nonzero(sizes >= max(LEAST_CONTEXTS, least_share * count))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: max(large, needed)])
    nearest = (vectors @ unit_rows(_means(vectors, groups)[kept]).T).argmax(axis=1)
    return np.where(np.isin(groups, kept), np.searchsorted(kept, groups), nearest)


def _merges(
    vectors: Floats, groups: Ints, unrelated: float, size_penalty: float
) -> Iterator[tuple[float, Ints]]:
    """Merge the most alike until one is left. Yields each grouping, and its best merge's score."""
    sense_of = np.arange(groups.max() + 1)
    sizes = np.bincount(groups).astype(float)
    sums = _means(vectors, groups) * sizes[:, None]
    products = sums @ sums.T
    while len(sizes) > 1:
        cosines = products / np.outer(sizes, sizes)
        # Pairs of a vector with itself, whose product is one, are left out.
        within = (products.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)
        np.fill_diagonal(cosines, np.where(sizes > 1, within, 1))
        scores = _likeness((cosines - unrelated) / (1 - unrelated))
        fewness = 1 / sizes + 1 / sizes[:, None]
        scores += size_penalty * np.log(fewness * len(groups) / 4) + FEW_CONTEXTS_PENALTY * fewness
        np.fill_diagonal(scores, -np.inf)
        first, second = sorted(divmod(int(scores.argmax()), len(sizes)))
        yield float(scores[first, second]), sense_of

        joining = np.delete(np.eye(len(sizes)), second, axis=0)
        joining[first, second] = 1
        products, sizes = joining @ products @ joining.T, joining @ sizes
        sense_of = joining.argmax(axis=0)[sense_of]
    yield -np.inf, sense_of


def _likeness(cosines: Floats) -> Floats:
    """From the mean cosines between groups, with each one's cohesion on the diagonal."""
    cohesion = np.maximum(cosines.diagonal(), LEAST_COHESION)
    ratios = cosines / np.sqrt(np.outer(cohesion, cohesion))
    return ratios + COHESION_BONUS * (np.minimum.outer(cohesion, cohesion) - USUAL_COHESION)


def _means(vectors: Floats, groups: Ints) -> Floats:
    return np.array([vectors[rows].mean(axis=0) for _, rows in groups_of(groups)])
