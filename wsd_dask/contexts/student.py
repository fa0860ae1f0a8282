"""A quick estimate of a text encoder's vectors for one word, learnt from a sample of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from wsd_dask.arrays import Floats, Ints, unit_rows
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.space import principal_axes
from wsd_dask.contexts.window_encoder import sum_vectors

Word = TypeVar("Word")

AXES = 32  # along which the word's vectors differ most; the rest cannot be guessed anyway
RIDGE = 0.5
CAPITAL_WEIGHT = 0.5


@dataclass(frozen=True)
class Glance:
    """Snippets as words with fixed vectors, which take no time to look up."""

    words: Ints  # (n, 2 * reach) the left side and then the right; -1 where the text has ended
    keywords: np.ndarray  # (n,) as they are written
    table: Floats  # (words, d)
    content: Floats  # (words,) how much each says about the topic, from 0 to 1

    @classmethod
    def at(
        cls,
        snippets: Snippets,
        reach: int,
        split: Callable[[str], list[Word]],
        spell: Callable[[Word], str],
        vectors_of: Callable[[list[Word]], Floats],
    ) -> Self:
        numbers: dict[Word, int] = {}
        words = np.full((len(snippets), 2 * reach), -1, np.int32)
        for row, left, right in zip(words, snippets.left, snippets.right, strict=True):
            before, after = split(left)[-reach:], split(right)[:reach]
            own = [numbers.setdefault(word, len(numbers)) for word in before + after]
            row[reach - len(before) : reach + len(after)] = own
        distinct = [*numbers] or split("a")  # the table may not be empty
        # Short words mostly say little about the topic, in any language that has long ones.
        letters = np.array([sum(map(str.isalpha, spell(word))) for word in distinct], np.float32)
        return cls(words, snippets.keyword, vectors_of(distinct), np.clip(letters / 6, 0.1, 1))

    def features(self) -> Floats:
        """The next word on each side, the few after it, and the topic."""
        reach = self.words.shape[1] // 2
        offsets = np.r_[-reach:0, 1 : reach + 1]
        distance, alike = np.abs(offsets), np.ones_like(self.content)
        near = 0.5**distance * (distance > 1) * (distance < 8)
        views = [
            (0.7, alike, offsets == -1),
            (0.5, alike, offsets == 1),
            (0.5, alike, near * (offsets < 0)),
            (0.5, alike, near * (offsets > 0)),
            (1.3, self.content, distance**-0.3),
        ]
        is_capital = np.array([word[:1].isupper() for word in self.keywords], np.float32)
        columns = [CAPITAL_WEIGHT * is_capital[:, None]]
        for weight, by_word, by_slot in views:
            slots = np.flatnonzero(by_slot)
            words = np.ascontiguousarray(self.words[:, slots])
            sums = sum_vectors(words, self.table, by_word, by_slot[slots].astype(np.float32))
            columns.append(weight * unit_rows(sums))
        return np.hstack(columns)


@dataclass(frozen=True)
class Student:
    """A ridge regression from a glance at a snippet to its vector."""

    weights: Floats  # (features, axes)
    axes: Floats  # (axes, d)
    origin: Floats  # (d,)
    most_doubt: float = 1.0  # beyond this `doubt`, the encoder itself is asked

    @classmethod
    def learn(cls, features: Floats, vectors: Floats) -> tuple[Self, Floats]:
        """Also returns each vector as it would be estimated if it had been left out."""
        usual, mean = features.mean(axis=0), vectors.mean(axis=0)
        centred = features - usual
        _, axes = principal_axes(vectors - mean, AXES)
        wanted = (vectors - mean) @ axes.T
        # A large constant feature stands for the intercept, so that it too is left out in turn.
        inverse = np.linalg.inv(centred @ centred.T + RIDGE * np.eye(len(features)) + 100)
        dual = (inverse @ wanted).astype(np.float32)
        weights = (centred.T @ dual).astype(np.float16)
        left_out = (wanted - dual / inverse.diagonal()[:, None]) @ axes + mean
        return cls(weights, axes.astype(np.float16), mean - usual @ weights @ axes), left_out

    def estimate(self, features: Floats) -> Floats:
        return (
            features @ self.weights.astype(np.float32) @ self.axes.astype(np.float32) + self.origin
        )


def doubt(probabilities: Floats) -> Floats:
    """For each row, the probability of its second likeliest sense."""
    return np.sort(np.pad(probabilities, [(0, 0), (1, 0)]), axis=1)[:, -2]
