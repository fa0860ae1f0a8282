"""The weights of many small linear classifiers, one for each word, in one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsd_dask.arrays import Floats, Ints, bounds_of, ranges
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.lookup import KeyTable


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
        return bounds_of(self.widths).astype(np.int32)

    def scores(self, keys: Ints, senses: int) -> Floats:
        """(rows, senses): the sum of the weights of each row's keys. Unknown keys add nothing."""
        return _sum(self.table.find(keys), self._starts, self.values, senses)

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


@optional_kernel
def _sum(found: Ints, starts: Ints, values: Floats, senses: int) -> Floats:
    scores = np.zeros((len(found), senses))
    places = np.empty(found.shape[1], np.int64)
    for row in range(len(found)):
        # With no branch on whether a key is known, the reads of memory overlap.
        known, some_key = 0, -1
        for key in found[row]:
            places[known] = starts[key]
            known, some_key = known + (key >= 0), max(some_key, key)
        if known:  # all of a row's keys are of one word
            for sense in range(min(senses, starts[some_key + 1] - starts[some_key])):
                total = 0.0
                for at in range(known):
                    total += values[places[at] + sense]
                scores[row, sense] = total
    return scores
