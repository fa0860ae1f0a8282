"""The EM driver. It owns restarts and convergence; a `Mixture` supplies only its mathematics.

Shapes: R restarts, K components, n contexts, d dimensions. All restarts advance together, as
columns of the same matrix products.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from wsd_dask.arrays import Floats, Ints, kernel
from wsd_dask.discrimination.rounds import Procedure, add_up

MAX_ITERATIONS = 300

Moments = tuple[Floats, ...]


@dataclass(frozen=True)
class Mixture(ABC):
    """The parameters of R restarts. Each field has R first, apart from those named in `shared`."""

    shared: ClassVar[tuple[str, ...]] = ()
    hard: ClassVar[bool] = False  # whether a context goes wholly to its best component
    tolerance: ClassVar[float] = 5e-4  # the least gain in the mean objective that is worth a step

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """(R, K)"""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of parameters of one restart."""

    @abstractmethod
    def log_joints(self, block: Any) -> Iterator[tuple[Any, Floats]]:
        """For each chunk of a block: its features, and log P(context, component), (R, K, n)."""

    @abstractmethod
    def moments(self, features: Any, responsibilities: Floats) -> Moments:
        """One chunk's sufficient statistics."""

    @abstractmethod
    def align(self, block: Any, counts: Floats, moments: Moments) -> Moments:
        """A block's statistics in terms that all blocks share, so that they can be added."""

    @abstractmethod
    def maximize(self, counts: Floats, moments: Moments) -> Self:
        """The M-step. ``counts`` is the sum of the responsibilities, (R, K)."""

    def log_prior(self) -> Floats | float:
        """What smoothing adds to the objective that EM climbs."""
        return 0.0

    def sharpness(self) -> Floats | float:
        """What `log_joints` must be multiplied by to give probabilities."""
        return 1.0

    def restarts(self, which: Any) -> Self:
        return replace(self, **{name: getattr(self, name)[which] for name in self.restart_fields()})

    def restart_fields(self) -> list[str]:
        return [field.name for field in fields(self) if field.name not in self.shared]


@dataclass(frozen=True)
class Fit:
    mixture: Mixture
    objective: Floats  # (R,) mean log likelihood at the last E-step, plus the smoothing term
    iterations: Ints  # (R,)


def run_em(start: Mixture, *, max_iterations: int = MAX_ITERATIONS) -> Procedure[Fit]:
    """Alternate E and M until no restart gains any more. Converged restarts drop out."""
    restarts = start.shape[0]
    fit = Fit(deepcopy(start), np.full(restarts, -np.inf), np.zeros(restarts, np.int64))
    active, mixture = np.arange(restarts), start
    for _ in range(max_iterations):
        contexts, likelihood, counts, *moments = yield partial(expect, mixture, mixture.hard)
        objective = (likelihood + mixture.log_prior()) / contexts
        mixture = mixture.maximize(counts, tuple(moments))
        for name in mixture.restart_fields():
            getattr(fit.mixture, name)[active] = getattr(mixture, name)
        gaining = objective - fit.objective[active] > mixture.tolerance
        fit.objective[active] = objective
        fit.iterations[active] += 1
        if not gaining.any():
            break
        active, mixture = active[gaining], mixture.restarts(gaining)
    return fit


def expect(mixture: Mixture, hard: bool, block: Any) -> tuple[Any, ...]:
    """The E-step on one block: its size, log likelihood (R,), counts (R, K) and moments."""
    total = None
    for features, joint in mixture.log_joints(block):
        responsibilities, likelihood = (_assign if hard else _weigh)(joint)
        counts = responsibilities.sum(axis=2, dtype=np.float64)
        moments = [m.astype(float, copy=False) for m in mixture.moments(features, responsibilities)]
        part = likelihood, counts, *moments
        total = part if total is None else add_up([total, part])
    assert total is not None, "blocks are never empty"
    likelihood, counts, *moments = total
    return len(block), likelihood, counts, *mixture.align(block, counts, tuple(moments))


def classify(mixture: Mixture, block: Any) -> Ints:
    """Each context's best component in each restart, (R, n)."""
    return np.concatenate([joint.argmax(axis=1) for _, joint in mixture.log_joints(block)], axis=1)


def posteriors(mixture: Mixture, block: Any) -> Floats:
    """P(component | context), (R, K, n)."""
    joints = np.concatenate([joint for _, joint in mixture.log_joints(block)], axis=2)
    return _weigh(joints * np.reshape(mixture.sharpness(), (-1, 1, 1)).astype(joints.dtype))[0]


def _weigh(joint: Floats) -> tuple[Floats, Floats]:
    """Softmax and log-sum-exp in one pass. See benchmarks/e_step.py for SciPy's two."""
    best = joint.max(axis=1, keepdims=True)
    # The clip keeps denormal numbers, which are very slow, out of the products that follow.
    weights = np.exp(np.maximum(joint - best, -50))
    total = weights.sum(axis=1, keepdims=True)
    return weights / total, (best + np.log(total)).sum(axis=(1, 2), dtype=np.float64)


@kernel
def _assign(joint: Floats) -> tuple[Floats, Floats]:
    restarts, components, contexts = joint.shape
    chosen, total = np.zeros_like(joint), np.zeros(restarts)
    for restart in range(restarts):
        best, winner = joint[restart, 0].copy(), np.zeros(contexts, np.int32)
        for component in range(1, components):
            scores = joint[restart, component]
            for i in range(contexts):
                winner[i] = component if scores[i] > best[i] else winner[i]
                best[i] = max(best[i], scores[i])
        for i in range(contexts):
            chosen[restart, winner[i], i] = 1
            total[restart] += best[i]
    return chosen, total
