"""How far one word's sense shares differ between groups, and whether chance could explain it.

Uses in one document tend to share a sense, so whole documents are resampled, and never uses.
Shapes: D documents, G groups, K senses, B resamples.
"""

from dataclasses import dataclass
from math import lgamma

import numpy as np
from scipy.special import entr, gammaincc

from wsd_dask.arrays import Floats, Ints, bounds_of, kernel

RESAMPLES = 200
ENOUGH_DOCUMENTS = 20  # groups with so many count alike, and smaller ones for less
MOST_DRAWN = 1_000  # of a larger group so many documents are drawn, and the sum is scaled up
_ENOUGH_EXCEEDING = 10


@dataclass(frozen=True)
class Shift:
    """``distance`` is the Jensen-Shannon distance, less what chance would give."""

    distance: float
    low: float  # the ends of its 95% interval
    high: float
    p_value: float


def measure_shift(counts: Floats, group: Ints, seed: int) -> Shift:
    """From each document's counts (D, K) and group. Every group must have a document."""
    order = np.argsort(group, kind="stable")
    counts, sizes = counts[order], np.bincount(group)
    bounds = bounds_of(sizes)
    weights = group_weights(sizes)
    if counts.shape[1] == 1:
        return Shift(0, 0, 0, 1)
    observed = float(divergence(np.add.reduceat(counts, bounds[:-1]), weights))

    random = np.random.default_rng(seed)
    everywhere = np.zeros_like(sizes), np.full_like(sizes, len(counts))
    by_chance = divergence(_resample(counts, sizes, *everywhere, random), weights)
    resampled = divergence(_resample(counts, sizes, bounds[:-1], bounds[1:], random), weights)

    corrected = observed - by_chance.mean()
    ends = corrected + np.quantile(resampled, [0.025, 0.975]) - np.median(resampled)
    distance, low, high = np.sqrt(np.maximum([corrected, *ends], 0)).tolist()
    return Shift(distance, low, high, _p_value(observed, by_chance, sizes))


def group_weights(documents: Ints) -> Floats:
    weights = np.minimum(documents, ENOUGH_DOCUMENTS)
    return weights / weights.sum()


def divergence(counts: Floats, weights: Floats) -> Floats:
    """The Jensen-Shannon divergence of (..., G, K) counts, in bits."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-9)
    together, apart = entr(weights @ shares).sum(axis=-1), entr(shares).sum(axis=-1) @ weights
    return np.maximum(together - apart, 0) / np.log(2)


def _p_value(observed: float, by_chance: Floats, sizes: Ints) -> float:
    exceeding = np.count_nonzero(by_chance >= observed - 1e-12)
    p_value = (1 + exceeding) / (1 + len(by_chance))
    if exceeding < _ENOUGH_EXCEEDING and by_chance.var() > 0:
        # Among thousands of words, smaller values are needed than the resamples can give. The
        # divergence is nearly a sum of squares, so its tail is that of a gamma distribution.
        scale = by_chance.var() / by_chance.mean()
        p_value = gammaincc(by_chance.mean() / scale, observed / scale)
    ways_to_deal = lgamma(sizes.sum() + 1) - sum(lgamma(size + 1) for size in sizes)
    return float(max(p_value, np.exp(-ways_to_deal)))


def _resample(
    counts: Floats, sizes: Ints, starts: Ints, stops: Ints, random: np.random.Generator
) -> Floats:
    """(B, G, K): for each group, the counts of as many documents, drawn from a range of them."""
    drawn = np.minimum(sizes, MOST_DRAWN)
    sums = _draw_sums(counts, drawn, starts, stops, RESAMPLES, int(random.integers(2**63)))
    means = np.array([counts[a:b].mean(axis=0) for a, b in zip(starts, stops, strict=True)])
    deviations = (sums - drawn[:, None] * means) * np.sqrt(sizes / drawn)[:, None]
    return np.maximum(sizes[:, None] * means + deviations, 0)


@kernel
def _draw_sums(
    counts: Floats, drawn: Ints, starts: Ints, stops: Ints, resamples: int, seed: int
) -> Floats:
    """Draws with Knuth's linear congruential generator, whose high bits are random enough."""
    sums, state = np.zeros((resamples, len(drawn), counts.shape[1])), np.uint64(seed)
    for resample in range(resamples):
        for group in range(len(drawn)):
            total, width = sums[resample, group], np.uint64(stops[group] - starts[group])
            for _ in range(drawn[group]):
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                place = (state >> np.uint64(32)) * width >> np.uint64(32)
                document = starts[group] + np.int64(place)
                for sense in range(len(total)):
                    total[sense] += counts[document, sense]
    return sums
