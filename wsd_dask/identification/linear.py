"""The default model: class-balanced logistic regression on words, characters and dictionaries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.encoder import VectorEncoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.features import HOST, PLACE, Atom, Feature, FeatureSet
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.layers import Layers
from wsd_dask.identification.readings import Readings
from wsd_dask.identification.weights import Weights, softmax
from wsd_dask.language.pinyin import SOURCES, Dictionary

_VECTOR_LENGTH = 4.0  # of the encoder's vector, where an ordinary feature has the value 1


def _at(layer: str, offsets: Sequence[int], weight: float = 1.0, *also: Atom) -> Feature:
    """A layer's values at fixed distances, together with any other atoms."""
    name = layer + ",".join(f"{offset:+d}" if offset else "" for offset in offsets)
    name += "".join(f" with {other}" for other, _ in also[:1]).replace("word", "host")
    return Feature(name, (*((layer, offset) for offset in offsets), *also), weight, padded=True)


def _bag(family: str, layer: str, first: int, last: int, weight: float) -> list[Feature]:
    return [Feature(family, ((layer, at),), weight) for at in range(first, last + 1) if at]


def _mandarin() -> list[Feature]:
    return [
        Feature("host", HOST, 1.6),
        Feature("place in word", (PLACE,)),
        _at("tag", [0], 1.0, PLACE),
        *(_at("character", [at], 1.6) for at in (-1, 1)),
        *(_at("character", ats) for ats in ([-2], [2], [-2, -1], [-1, 1], [1, 2])),
        *(_at(layer, [at]) for layer in ("word", "tag") for at in (-1, 1)),
        *(_at(layer, [at], 1.0, *HOST) for layer in ("word", "tag") for at in (-1, 1)),
        *(_at("tag", ats, 0.5, PLACE) for ats in ([-2, -1], [-1, 1], [1, 2])),
        *_bag("just before", "character", -4, -1, 0.6),
        *_bag("just after", "character", 1, 4, 0.6),
        *_bag("nearby", "character", -12, 12, 0.4),
    ]


def _english() -> list[Feature]:
    return [
        Feature("form", HOST),
        _at("capital", [0]),
        *(_at(layer, [at]) for layer in ("word", "shape") for at in (-1, 1)),
        *(_at(layer, [at], 0.5) for layer in ("word", "shape") for at in (-2, 2)),
        *(_at("shape", ats, 0.5) for ats in ([-2, -1], [-1, 1], [1, 2])),
        *_bag("just before", "word", -3, -1, 0.5),
        *_bag("just after", "word", 1, 3, 0.5),
        *_bag("nearby", "content", -25, 25, 0.5),
    ]


@cache
def feature_set(language: str, readings: bool) -> FeatureSet:
    features = [Feature("bias", ()), *(_mandarin() if language == "zh" else _english())]
    if readings:
        features += [Feature(f"{name} reads", (("reading", i),)) for i, name in enumerate(SOURCES)]
    elif language == "zh":
        features += _bag("topic", "content", -15, 15, 0.5)
    return FeatureSet(features)


@dataclass(frozen=True)
class Inputs:
    """How an occurrence becomes what the classifier sees."""

    inventory: Inventory
    dictionary: Dictionary | None
    encoder: VectorEncoder[Any] | None

    @cached_property
    def features(self) -> FeatureSet:
        return feature_set(self.inventory.language, self.dictionary is not None)

    @cached_property
    def readings(self) -> Readings | None:
        return Readings(self.inventory, self.dictionary) if self.dictionary else None

    def dense(self, layers: Layers, occurrences: Occurrences) -> Floats:
        """(occurrences, dimensions)."""
        if self.encoder is None:
            return np.zeros((len(occurrences), 0), np.float32)
        return _VECTOR_LENGTH * self.encoder.vectors(layers.rows(self.encoder, occurrences))

    def votes(self, layers: Layers, occurrences: Occurrences) -> Floats:
        """(voters, occurrences, senses)."""
        if self.readings is None:
            return np.zeros((0, len(occurrences), self.inventory.widths.max()))
        return self.readings.scores(layers, occurrences)


@dataclass(frozen=True)
class Linear:
    inputs: Inputs
    sparse: Weights
    dense: Floats  # (senses of all words, dimensions)

    @property
    def inventory(self) -> Inventory:
        return self.inputs.inventory

    @property
    def dictionary(self) -> Dictionary | None:
        return self.inputs.dictionary

    def decide(self, layers: Layers, occurrences: Occurrences) -> tuple[Ints, Floats]:
        """The senses, and (occurrences, senses) probabilities."""
        inputs, target = self.inputs, occurrences.target
        scores = inputs.votes(layers, occurrences).sum(0)
        senses = self.inventory.widths[target].max()
        scores[:, :senses] += self.sparse.scores(inputs.features.keys(layers, occurrences), senses)
        scores += self._dense_scores(layers, occurrences)
        scores[np.arange(scores.shape[1]) >= self.inventory.widths[target, None]] = -np.inf
        return scores.argmax(1), softmax(scores)

    def _dense_scores(self, layers: Layers, occurrences: Occurrences) -> Floats:
        vectors, widths = self.inputs.dense(layers, occurrences), self.inventory.widths
        scores = np.zeros((len(occurrences), widths.max()))
        for sense in range(widths.max() if vectors.size else 0):
            rows = np.flatnonzero(widths[occurrences.target] > sense)
            weights = self.dense[self.inventory.sense_bounds[occurrences.target[rows]] + sense]
            scores[rows, sense] = np.einsum("ij,ij->i", vectors[rows], weights)
        return scores

    def margins(
        self, layers: Layers, occurrences: Occurrences, chosen: Ints, rival: Ints
    ) -> Floats:
        """(occurrences, clues) in log odds. The clues: features, the encoder, the dictionaries."""
        keys, rows = self.inputs.features.keys(layers, occurrences), np.arange(len(occurrences))
        dense = self._dense_scores(layers, occurrences)[None]
        others = np.concatenate([dense, self.inputs.votes(layers, occurrences)])
        margins = others[:, rows, chosen] - others[:, rows, rival]
        return np.hstack([self.sparse.margins(keys, chosen, rival), margins.T])

    def describe(self, layers: Layers, occurrences: Occurrences, clues: Ints) -> list[str]:
        features, readings = self.inputs.features, self.inputs.readings
        words = np.full(len(clues), "words that would fit the gap", object)
        beyond = clues - len(features.features)
        words[beyond < 0] = features.describe(layers, occurrences[beyond < 0], clues[beyond < 0])
        if readings:
            voted = beyond > 0
            words[voted] = readings.describe(layers, occurrences[voted], beyond[voted] - 1)
        return list(words)
