"""The weights of many small linear classifiers, one for each word, in one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsd_dask.arrays import Floats, Ints, bounds_of, ranges
from wsd_dask.language.lookup import KeyTable

MAX_SENSES = 200


@dataclass(frozen=True)
class Weights:
    """For each feature key, a weight for each sense of its word."""

    table: KeyTable
    widths: Ints  # how many senses each key has
    values: Floats  # their weights, end to end

    @classmethod
    def of(cls, words: Sequence[tuple[Ints, Floats]]) -> "Weights":
        """From each word's keys and its (keys, senses) weights."""
        keys = np.concatenate([np.zeros(0, np.uint64), *(keys for keys, _ in words)])
        values = np.concatenate([[], *(weights.ravel() for _, weights in words)], dtype=np.float32)
        shapes = np.array([weights.shape for _, weights in words], np.int64).reshape(-1, 2)
        widths = np.repeat(shapes[:, 1], shapes[:, 0])
        order, starts = np.argsort(keys), bounds_of(widths)
        places, _ = ranges(starts[order], starts[order + 1])
        return cls(KeyTable(keys[order]), widths[order].astype(np.uint16), values[places])

    @cached_property
    def _starts(self) -> Ints:
        """The last is for unknown keys, and leads to the zeros of `_padded`."""
        return bounds_of(self.widths).astype(np.uint32)

    @cached_property
    def _padded(self) -> Floats:
        return np.append(self.values, np.zeros(2 * MAX_SENSES, np.float32))

    def scores(self, keys: Ints, senses: int) -> Floats:
        """(rows, senses): the sum of the weights of each row's keys. Unknown keys add nothing.

        The columns past the number of senses of a row's word mean nothing.
        """
        at = self._starts.take(self.table.find(keys.T)).astype(np.intp)
        sums = [self._padded[sense:].take(at).sum(0, float) for sense in range(senses)]
        return np.column_stack(sums)

    def margins(self, keys: Ints, chosen: Ints, rival: Ints) -> Floats:
        """(rows, features): how far each key favours its row's chosen sense over the rival."""
        found = self.table.find(keys)
        rows, columns = np.nonzero(found >= 0)
        at = self._starts[found[rows, columns]]
        margins = np.zeros(keys.shape)
        margins[rows, columns] = self.values[at + chosen[rows]] - self.values[at + rival[rows]]
        return margins

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self.table.keys, "widths": self.widths, "values": self.values}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Weights":
        return cls(KeyTable(arrays["keys"]), arrays["widths"], arrays["values"])


def softmax(scores: Floats) -> Floats:
    return np.exp(log_softmax(scores))


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
