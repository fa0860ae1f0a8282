"""A naive Bayes mixture over bags of words (section 3 of the discrimination paper)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.blocks import Bags
from wsd_dask.discrimination.em import Mixture, Moments

_NEVER = 1e-300  # keeps logarithms finite when there is no smoothing


@dataclass(frozen=True)
class NaiveBayes(Mixture):
    """Words that are not among the J informants, which training saw, are ignored."""

    priors: Floats  # (R, K)
    log_likelihoods: Floats  # (R, K, J), log P(informant | sense)
    informants: Ints  # (J,) vocabulary ids, ascending
    smoothing: float

    shared = ("informants", "smoothing")

    @classmethod
    def at_random(cls, informants: Ints, senses: int, seeds: list[int], smoothing: float) -> Self:
        shape = senses, len(informants)
        draws = np.stack([1 - np.random.default_rng(seed).random(shape) for seed in seeds])
        priors = np.full((len(seeds), senses), 1 / senses)
        return cls(priors, np.log(draws / draws.sum(axis=2, keepdims=True)), informants, smoothing)

    @property
    def shape(self) -> tuple[int, int]:
        return self.priors.shape

    @property
    def size(self) -> int:
        return self.shape[1] * (1 + len(self.informants))

    def log_joints(self, block: Bags) -> Iterator[tuple[Any, Floats]]:
        known, places = self._places(block)
        weights = np.zeros((len(block.informants), self.priors.size))
        weights[known] = self.log_likelihoods.reshape(self.priors.size, -1).T[places]
        joint = np.ascontiguousarray((block.matrix @ weights).T).reshape(*self.shape, -1)
        yield block.matrix, joint + np.log(self.priors)[..., None]

    def moments(self, features: Any, responsibilities: Floats) -> Moments:
        return (features.T @ responsibilities.reshape(self.priors.size, -1).T,)

    def align(self, block: Bags, counts: Floats, moments: Moments) -> Moments:
        known, places = self._places(block)
        uses = np.zeros((len(self.informants), self.priors.size))
        uses[places] = moments[0][known]
        return (np.ascontiguousarray(uses.T).reshape(self.log_likelihoods.shape),)

    def maximize(self, counts: Floats, moments: Moments) -> Self:
        uses = moments[0] + max(self.smoothing, _NEVER)
        return replace(
            self,
            priors=np.maximum(counts / counts.sum(axis=1, keepdims=True), _NEVER),
            log_likelihoods=np.log(uses / uses.sum(axis=2, keepdims=True)),
        )

    def log_prior(self) -> Floats:
        return self.smoothing * self.log_likelihoods.sum(axis=(1, 2))

    def _places(self, block: Bags) -> tuple[Any, Any]:
        """Which of the block's columns are informants, and which informants they are."""
        if np.array_equal(block.informants, self.informants):
            return slice(None), slice(None)
        known = np.isin(block.informants, self.informants, kind="table")
        return known, np.flatnonzero(np.isin(self.informants, block.informants, kind="table"))
