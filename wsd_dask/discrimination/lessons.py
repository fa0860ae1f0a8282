"""What a user's labels and divisions change in the probabilities that a clustering gives.

Labels are few and are no random sample: people mostly correct errors. So the clustering stays as
the prior of a Gaussian process, which is fitted to the labelled contexts and to one more
observation for each sense: that its unlabelled contexts are, on average, tagged rightly. A label
thus moves the contexts that are like it, and leaves the rest of their sense alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_dask.arrays import Bools, Columns, Floats, Ints, State, prefixed, unit_rows
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.sketches import sketch
from wsd_dask.contexts.space import principal_axes

AXES = 48  # the directions in which a word's contexts vary most, and which are stretched
OFFSET = 0.5  # keeps contexts near the word's mean, whose direction is chance, alike
LOCALITY = 3.0  # how quickly a label's influence falls with the angle between two contexts
SAME_SENSE = 0.1  # the influence that it has through all the sense that it was found in
LABEL_NOISE, SENSE_NOISE = 0.1, 0.02
MEMBERS = 64  # contexts that stand for a sense
SHARPNESS = 5.5  # scales scores, which aim at 0 and 1, to log probabilities
# A sense is given up if its most typical context, or this many from its more typical half, were
# moved. But not if their mean is far from the rest's: as a share of the sense's variance, the
# squared distance may be that of chance, times a margin, and `DISTINCT` more.
MOST_TYPICAL, ENOUGH_MOVED, CHANCE_MARGIN, DISTINCT = 0.98, 4, 1.5, 0.05


def closeness_to_sense(vectors: Floats, senses: Ints) -> Floats:
    """Each context's cosine with the mean of its sense."""
    members = (senses == np.arange(senses.max() + 1)[:, None]).astype(vectors.dtype)
    return np.einsum("nd,nd->n", unit_rows(vectors), unit_rows(members @ vectors)[senses])


@dataclass(frozen=True)
class Likeness:
    """How alike two uses of one word are, given the ways in which its uses differ."""

    centre: Floats  # (d,)
    axes: Floats  # (AXES, d), each as long as the root of what it adds to a component along it
    scale: Floats  # (1,)

    @classmethod
    def among(cls, vectors: Floats) -> Self:
        centre = vectors.mean(axis=0)
        centred = vectors - centre
        squares, axes = principal_axes(centred, AXES)
        spreads = np.sqrt(np.maximum(squares, 1e-3 * squares[:1]))
        axes = axes * np.sqrt(spreads / spreads[-1:] - 1)[:, None]
        stretched = centred + centred @ axes.T @ axes
        size = np.sqrt((stretched**2).sum(axis=1).mean())
        return cls(centre, axes, np.array([1 / max(size, 1e-6)], np.float32))

    def places(self, vectors: Floats) -> Floats:
        centred = (vectors - self.centre) * self.scale
        offset = np.full(len(vectors), OFFSET, np.float32)
        return unit_rows(np.column_stack([centred + centred @ self.axes.T @ self.axes, offset]))

    @staticmethod
    def between(places: Floats, others: Floats) -> Floats:
        return np.exp(LOCALITY * (places @ others.T - 1))


@dataclass(frozen=True)
class SensedVectors(Columns):
    """Contexts of one word, with the senses' probabilities before a lesson."""

    vectors: Floats
    probabilities: Floats


@dataclass(frozen=True)
class Lesson(Likeness):
    """Scores each sense by its earlier probabilities and by the likeness to some contexts."""

    points: Floats  # (m, d + 1) the `places` of those contexts
    weights: Floats  # (m, senses)
    carried: Floats  # (earlier senses, senses)
    is_open: Bools  # (senses,) whether a sense can be given at all

    @property
    def senses(self) -> int:
        return len(self.is_open)

    def apply(self, vectors: Floats, probabilities: Floats) -> Floats:
        from scipy.special import softmax

        scores = self.between(self.places(vectors), self.points) @ self.weights
        scores += probabilities @ self.carried
        return softmax(np.where(self.is_open, SHARPNESS * scores, -np.inf), axis=1)


@dataclass(frozen=True)
class Division:
    """Hands the contexts of one sense that lie beyond a plane to a new sense."""

    divided: Ints  # a sense, or several that are merged
    new: Ints  # (1,)
    normal: Floats
    offset: Floats  # (1,)

    @classmethod
    def between(cls, divided: Ints, new: int, vectors: Floats, goes: Bools) -> Self:
        """Linear discriminant analysis, along the line between the two parts' means."""
        line = vectors[goes].mean(axis=0) - vectors[~goes].mean(axis=0)
        along = vectors @ line
        going, staying = along[goes].mean(), along[~goes].mean()
        variance = (along - np.where(goes, going, staying)).var() + 1e-3 * (going - staying) ** 2
        slope = (going - staying) / variance
        offset = np.log(goes.sum() / (~goes).sum()) - slope * (going + staying) / 2
        return cls(divided, np.array([new]), slope * line, np.array([offset], np.float32))

    @property
    def senses(self) -> int:
        return int(self.new[0]) + 1

    def apply(self, vectors: Floats, probabilities: Floats) -> Floats:
        from scipy.special import expit

        after = np.pad(probabilities, [(0, 0), (0, self.senses - probabilities.shape[1])])
        going = after[:, self.divided] * expit(vectors @ self.normal + self.offset)[:, None]
        after[:, self.divided] -= going
        after[:, -1] = going.sum(axis=1)
        return after


Step = Lesson | Division


def steps_state(steps: Sequence[Sequence[Step]]) -> State:
    """Of each word's steps."""
    arrays: dict[str, np.ndarray] = {}
    for word, own in enumerate(steps):
        for place, step in enumerate(own):
            arrays |= prefixed(f"{word}/{place}", vars(step))
    return State({"kinds": [[type(step).__name__ for step in own] for own in steps]}, arrays)


def steps_from(state: State) -> list[tuple[Step, ...]]:
    classes = {"Lesson": Lesson, "Division": Division}
    return [
        tuple(classes[kind](**state.arrays_of(f"{word}/{at}")) for at, kind in enumerate(kinds))
        for word, kinds in enumerate(state.settings["kinds"])
    ]


def learn(
    sample: SensedVectors, is_free: Bools, labelled: SensedVectors, labels: Ints, senses: int
) -> Lesson:
    """``is_free`` marks the sample's unlabelled contexts. Labels may name senses that are new."""
    earlier = sample.probabilities.shape[1]
    likeness = Likeness.among(sample.vectors)
    stands = ~_given_up(sample, is_free, labelled, labels) & (sample.probabilities.sum(axis=0) > 0)
    prior = np.eye(earlier, senses) * stands[:, None]

    # An observation is the mean score of some contexts: a labelled one, or a sense's members.
    free = sample[is_free]
    found = free.probabilities.argmax(axis=1)
    members = [_spread(np.flatnonzero(found == sense)) for sense in np.flatnonzero(stands)]
    members = [rows for rows in members if len(rows)]
    contexts = SensedVectors.concatenate([labelled, *(free[rows] for rows in members)])
    sizes = np.array([1] * len(labels) + [len(rows) for rows in members])
    means = np.repeat(np.diag(1 / sizes), sizes, axis=1)
    before = means @ contexts.probabilities
    wanted = np.vstack([np.eye(senses)[labels], before[len(labels) :] @ prior])
    noise = np.repeat([LABEL_NOISE, SENSE_NOISE], [len(labels), len(members)])

    points = likeness.places(contexts.vectors)
    covariance = means @ likeness.between(points, points) @ means.T + SAME_SENSE * before @ before.T
    solution = np.linalg.solve(covariance + np.diag(noise), wanted - before @ prior)
    is_open = np.isin(np.arange(senses), [*labels, *np.flatnonzero(stands)])
    fitted = points, means.T @ solution, prior + SAME_SENSE * before.T @ solution
    points, weights, carried = (array.astype(np.float32) for array in fitted)
    return Lesson(likeness.centre, likeness.axes, likeness.scale, points, weights, carried, is_open)


def _spread(rows: Ints) -> Ints:
    return rows[:: max(1, -(-len(rows) // MEMBERS))]


def _given_up(
    sample: SensedVectors, is_free: Bools, labelled: SensedVectors, labels: Ints
) -> Bools:
    """The senses that no label names, and whose typical contexts the labels put elsewhere.

    Moving a distinct part of a sense, however typical, says nothing of the rest of it.
    """
    both = SensedVectors.concatenate([sample, labelled])
    found = both.probabilities.argmax(axis=1)
    # In sketches, as the report judges it, so that the line it calls most typical is so here too.
    sketches = sketch(Vectors(both.vectors, np.zeros(both.vectors.shape[1])))
    typicality = closeness_to_sense(sketches, found) * both.probabilities.max(axis=1)
    is_labelled = np.arange(len(both)) >= len(sample)
    given_up = np.zeros(both.probabilities.shape[1], bool)
    for sense in np.setdiff1d(np.intersect1d(found[is_labelled], found[~is_labelled]), labels):
        own = (found == sense) & ~is_labelled
        middle, top = np.quantile(typicality[own], [0.5, MOST_TYPICAL], method="lower")
        moved = (found == sense) & is_labelled & (typicality >= middle)
        if moved.sum() >= ENOUGH_MOVED or (typicality[moved] >= top).any():
            rest = sample.vectors[own[: len(sample)] & is_free]
            given_up[sense] = not len(rest) or _stand_for(both.vectors[moved], rest)
    return given_up


def _stand_for(some: Floats, rest: Floats) -> bool:
    distance = ((some.mean(axis=0) - rest.mean(axis=0)) ** 2).sum()
    allowed = CHANCE_MARGIN * (1 / len(some) + 1 / len(rest)) + DISTINCT
    return bool(distance <= allowed * rest.var(axis=0).sum() + 1e-9)
