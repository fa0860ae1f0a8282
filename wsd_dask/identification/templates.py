"""The features of the linear model."""

from collections.abc import Sequence
from functools import cache

from wsd_dask.identification.features import HOST, PLACE, Atom, Feature, FeatureSet
from wsd_dask.language.pinyin import SOURCES

BIAS = 0
"""The column of the feature that every occurrence has."""

NARROW = (
    "host",
    "character-2,-1",
    "character-1,+1",
    "character+1,+2",
    "word-1 with host",
    "word+1 with host",
)
"""The families of Mandarin features that few uses of a character share."""


def _at(attribute: str, offsets: Sequence[int], weight: float = 1.0, *also: Atom) -> Feature:
    """An attribute's values at fixed distances, together with any other atoms."""
    name = attribute + ",".join(f"{offset:+d}" if offset else "" for offset in offsets)
    name += "".join(f" with {other}" for other, _ in also[:1]).replace("word", "host")
    return Feature(name, (*((attribute, offset) for offset in offsets), *also), weight, padded=True)


def _bag(family: str, attribute: str, first: int, last: int, weight: float) -> list[Feature]:
    return [Feature(family, ((attribute, at),), weight) for at in range(first, last + 1) if at]


def _mandarin() -> list[Feature]:
    return [
        Feature("host", HOST, 1.6),
        Feature("place in word", (PLACE,)),
        _at("tag", [0], 1.0, PLACE),
        *(_at("character", [at], 1.6) for at in (-1, 1)),
        *(_at("character", ats) for ats in ([-2], [2], [-2, -1], [-1, 1], [1, 2])),
        *(_at(attribute, [at]) for attribute in ("word", "tag") for at in (-1, 1)),
        *(_at(attribute, [at], 1.0, *HOST) for attribute in ("word", "tag") for at in (-1, 1)),
        *(_at("tag", ats, 0.5, PLACE) for ats in ([-2, -1], [-1, 1], [1, 2])),
        *_bag("just before", "character", -4, -1, 0.6),
        *_bag("just after", "character", 1, 4, 0.6),
        *_bag("nearby", "character", -12, 12, 0.4),
    ]


def _spaced() -> list[Feature]:
    return [
        Feature("form", HOST),
        _at("capital", [0]),
        *(_at(attribute, [at]) for attribute in ("word", "shape") for at in (-1, 1)),
        *(_at(attribute, [at], 0.5) for attribute in ("word", "shape") for at in (-2, 2)),
        *(_at("shape", ats, 0.5) for ats in ([-2, -1], [-1, 1], [1, 2])),
        *_bag("just before", "word", -3, -1, 0.5),
        *_bag("just after", "word", 1, 3, 0.5),
        *_bag("nearby", "content", -25, 25, 0.5),
    ]


@cache
def feature_set(language: str, readings: bool) -> FeatureSet:
    features = [Feature("bias", ()), *(_mandarin() if language == "zh" else _spaced())]
    if readings:
        features += [Feature(f"{name} reads", (("reading", i),)) for i, name in enumerate(SOURCES)]
    elif language == "zh":
        features += _bag("topic", "content", -15, 15, 0.5)
    return FeatureSet(features, "。" if language == "zh" else ".")
