"""The weights of many small linear classifiers, one for each word, in one table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsd_dask.arrays import Floats, Ints, bounds_of, ranges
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
        return bounds_of(self.widths)

    def scores(self, keys: Ints, senses: int) -> Floats:
        """(rows, senses): the sum of the weights of each row's keys. Unknown keys add nothing."""
        found = self.table.find(keys.T).ravel()
        hits = np.flatnonzero(found >= 0)
        rows, at, widths = hits % len(keys), self._starts[found[hits]], self.widths[found[hits]]
        scores = np.zeros((len(keys), senses))
        for sense in range(senses):
            if not (wide := widths > sense).all():
                rows, at, widths = rows[wide], at[wide], widths[wide]
            scores[:, sense] = np.bincount(rows, self.values[at + sense], len(keys))
        return scores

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
