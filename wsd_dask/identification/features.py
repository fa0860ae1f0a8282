"""Features declared as templates over the layers, and computed for many occurrences at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from wsd_dask.arrays import Ints, scramble
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.layers import Layers
from wsd_dask.language.scripts import text_of

ABSENT = 0

Atom = tuple[str, int]
"""A layer, or ``character``, and a distance from the target. Distance 0 is its first token."""

HOST: tuple[Atom, ...] = (("word", 0), ("last", 0), ("inset", 0))
"""Position 0: the word or words that hold the target, and its place in them."""

PLACE: Atom = ("place", 0)
"""Whether the host has characters before the target, and whether after it."""

_UNSPOKEN = {"last", "inset", "place"}


def word_atoms(first: int, last: int) -> tuple[Atom, ...]:
    """The words from one position to another, inclusive."""
    places = range(first, last + 1)
    return tuple(atom for at in places for atom in (HOST if at == 0 else [("word", at)]))


@dataclass(frozen=True)
class Feature:
    """Features of one ``family`` are a bag: they share keys, whatever their positions.

    A feature that runs off the text is absent, unless it is ``padded`` with full stops.
    """

    family: str
    atoms: tuple[Atom, ...]
    weight: float = 1.0
    padded: bool = False


class FeatureSet:
    """A key is a sum of the target's and the atoms' keys, each times its own random odd number."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.features = list(features)
        self.weights = np.array([feature.weight for feature in features], np.float32)
        atoms = sorted({atom for feature in features for atom in feature.atoms})
        self._offsets = {
            layer: np.array([at for name, at in atoms if name == layer]) for layer, _ in atoms
        }
        families = np.array([crc32(feature.family.encode()) for feature in features])
        self._families = scramble(families) | np.uint64(1)
        self._slots = []
        for slot in range(max(len(feature.atoms) for feature in features)):
            having = [i for i, feature in enumerate(features) if len(feature.atoms) > slot]
            sources = [
                atoms.index(features[i].atoms[slot]) + len(atoms) * features[i].padded
                for i in having
            ]
            factors = scramble(families[having], slot + 1) | np.uint64(1)
            self._slots.append((np.array(having), np.array(sources), factors[:, None]))

    def keys(self, layers: Layers, occurrences: Occurrences) -> Ints:
        """(occurrences, features). No two targets share a key."""
        plain = [_values(layers, occurrences, *each) for each in self._offsets.items()]
        padded = [
            np.where(values == ABSENT, layers.full_stop(layer), values)
            for layer, values in zip(self._offsets, plain, strict=True)
        ]
        atoms = np.concatenate(plain + padded)
        keys = self._families[:, None] * scramble(occurrences.target)
        is_absent = np.zeros(keys.shape, bool)
        for having, sources, factors in self._slots:
            values = atoms[sources]
            keys[having] += values * factors
            is_absent[having] |= values == ABSENT
        keys[is_absent] = ABSENT
        return keys.T

    def describe(self, layers: Layers, occurrences: Occurrences, columns: Ints) -> list[str]:
        """One feature of each occurrence, in words."""
        spelled = [""] * len(occurrences)
        for column in np.unique(columns).tolist():
            rows, feature = np.flatnonzero(columns == column), self.features[column]
            atoms = [atom for atom in feature.atoms if atom[0] not in _UNSPOKEN]
            parts = [_spell(layers, occurrences[rows], *atom) for atom in atoms]
            for row, *words in zip(rows.tolist(), *parts, strict=True):
                spelled[row] = " ".join([feature.family, *" ".join(words).split()])
        return spelled


def _values(layers: Layers, occurrences: Occurrences, layer: str, offsets: Ints) -> Ints:
    """(offsets, occurrences)."""
    if layer == "character":
        values, bounds = layers.units, layers.unit_bounds
        first, stop = layers.unit_spans(occurrences)
    elif layer in _UNSPOKEN or layer == "reading":
        return np.atleast_2d(_of_target(layers, occurrences, layer, offsets)).astype(np.uint64)
    else:
        values, bounds = layers[layer], layers.tokens.bounds
        first, stop = occurrences.first, occurrences.stop
    places = np.where(offsets[:, None] > 0, stop - 1, first) + offsets[:, None]
    document = occurrences.document
    is_inside = (places >= bounds[document]) & (places < bounds[document + 1])
    return values.take(places, mode="clip").astype(np.uint64, copy=False) * is_inside


def _of_target(layers: Layers, occurrences: Occurrences, layer: str, sources: Ints) -> Ints:
    if layer == "last":
        return layers["word"][occurrences.stop - 1]
    if layer == "inset":
        return occurrences.inset + 1
    start, stop = layers.unit_spans(occurrences)
    if layer == "place":
        return 1 + (occurrences.inset > 0) + 2 * (stop < layers.unit_starts[occurrences.stop])
    # What each phrase list reads the target as, by its first and last syllables.
    syllables = layers.votes.syllable
    return syllables[sources[:, None], start] << 16 | syllables[sources[:, None], stop - 1]


def _spell(layers: Layers, occurrences: Occurrences, layer: str, offset: int) -> list[str]:
    (values,) = _values(layers, occurrences, layer, np.array([offset]))
    if layer == "character":
        return list(text_of(np.where(values == ABSENT, layers.full_stop(layer), values)))
    if layer == "reading" and layers.dictionary:
        return [layers.dictionary.syllables[value & 0xFFFF] for value in values.tolist()]
    return [layers.spell(value) for value in values.tolist()]
