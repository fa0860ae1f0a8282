"""Features declared as templates, and computed for many occurrences at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from wsd_dask.arrays import Ints, bounds_of, scramble
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.keyed import KeyedText
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.lookup import key_of, scrambled
from wsd_dask.language.scripts import text_of

ABSENT = 0

Atom = tuple[str, int]
"""An attribute of tokens, or ``character``, and a distance from the target.

Distance 0 is its first token. For ``reading``, the number names one of the phrase lists.
"""

HOST: tuple[Atom, ...] = (("word", 0), ("last", 0), ("inset", 0))
"""Position 0: the word or words that hold the target, and its place in them."""

PLACE: Atom = ("place", 0)
"""Whether the host has characters before the target, and whether after it."""

_UNSPOKEN = {"last", "inset", "place"}
_CHARACTER, _LAST, _INSET, _PLACE, _READING = range(-5, 0)
_NOT_OF_TOKENS = {
    "character": _CHARACTER,
    "last": _LAST,
    "inset": _INSET,
    "place": _PLACE,
    "reading": _READING,
}
_NO_VOTES = np.zeros((0, 0), np.int32)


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

    def __init__(self, features: Sequence[Feature], full_stop: str = ".") -> None:
        self.features, self._full_stop = list(features), full_stop
        self.weights = np.array([feature.weight for feature in features], np.float32)
        self._atoms = sorted({atom for feature in features for atom in feature.atoms})
        names = {name for name, _ in self._atoms}
        self._has_readings = "reading" in names
        self._attributes = ("word", *sorted(names - {"word", *_NOT_OF_TOKENS}))
        kinds = _NOT_OF_TOKENS | {name: row for row, name in enumerate(self._attributes)}
        self._places = np.array([(kinds[name], distance) for name, distance in self._atoms])

        # A term is one atom of one feature.
        seeds = np.array([crc32(feature.family.encode()) for feature in features])
        families = scramble(seeds) | np.uint64(1)
        stop_key = key_of(full_stop)
        atoms, factors, padding = [], [], []
        for number, feature in enumerate(features):
            for slot, atom in enumerate(feature.atoms):
                atoms.append(self._atoms.index(atom))
                factors.append(scramble(seeds[[number]], slot + 1)[0] | np.uint64(1))
                stop = ord(full_stop) if atom[0] == "character" else stop_key
                padding.append(stop if feature.padded else ABSENT)
        bounds = bounds_of([len(feature.atoms) for feature in features])
        self._terms = families, bounds, *np.array([atoms, factors, padding], np.uint64)

    def keys(self, text: KeyedText, found: Occurrences) -> Ints:
        """(occurrences, features). No two targets share a key."""
        return _combine(self._values(text, found), found.target, *self._terms)

    def describe(self, text: KeyedText, found: Occurrences, columns: Ints) -> list[str]:
        """One feature of each occurrence, in words."""
        described = []
        for values, column in zip(self._values(text, found).tolist(), columns, strict=True):
            feature = self.features[column]
            words = [
                self._spell(text, name, values[self._atoms.index((name, distance))])
                for name, distance in feature.atoms
                if name not in _UNSPOKEN
            ]
            described.append(" ".join([feature.family, *" ".join(words).split()]))
        return described

    def _values(self, text: KeyedText, found: Occurrences) -> Ints:
        """(occurrences, atoms)."""
        return _atom_values(
            self._places,
            text.keys(self._attributes),
            text.bounds,
            text.units,
            text.unit_starts,
            text.votes.syllable if self._has_readings else _NO_VOTES,
            *(found.first, found.stop, found.document, found.inset, found.start, found.end),
        )

    def _spell(self, text: KeyedText, name: str, value: int) -> str:
        if name == "character":
            return text_of(np.array([value])) if value else self._full_stop
        if name == "reading" and text.dictionary:
            return text.dictionary.syllables[value & 0xFFFF]
        spelled = text.spell(value)
        return self._full_stop if spelled is None else spelled


@optional_kernel
def _atom_values(
    places: Ints,
    keys: Ints,
    bounds: Ints,
    units: Ints,
    unit_starts: Ints,
    voted: Ints,
    firsts: Ints,
    stops: Ints,
    documents: Ints,
    insets: Ints,
    starts: Ints,
    ends: Ints,
) -> Ints:
    values = np.zeros((len(firsts), len(places)), np.uint64)
    for row in range(len(firsts)):
        first, stop, inset = firsts[row], stops[row], insets[row]
        low, high = bounds[documents[row]], bounds[documents[row] + 1]
        first_unit = unit_starts[first] + inset
        stop_unit = min(first_unit + ends[row] - starts[row], unit_starts[stop])
        for atom in range(len(places)):
            kind, distance = places[atom, 0], places[atom, 1]
            if kind >= 0:
                at = (stop - 1 if distance > 0 else first) + distance
                if low <= at < high:
                    values[row, atom] = keys[kind, at]
            elif kind == _CHARACTER:
                at = (stop_unit - 1 if distance > 0 else first_unit) + distance
                if unit_starts[low] <= at < unit_starts[high]:
                    values[row, atom] = units[at]
            elif kind == _LAST:
                values[row, atom] = keys[0, stop - 1]
            elif kind == _INSET:
                values[row, atom] = inset + 1
            elif kind == _PLACE:
                values[row, atom] = 1 + (inset > 0) + 2 * (stop_unit < unit_starts[stop])
            else:  # what a phrase list reads the target as, by its first and last syllables
                syllables = voted[distance]
                values[row, atom] = syllables[first_unit] << 16 | syllables[stop_unit - 1]
    return values


@optional_kernel
def _combine(
    values: Ints,
    targets: Ints,
    families: Ints,
    bounds: Ints,
    atoms: Ints,
    factors: Ints,
    padding: Ints,
) -> Ints:
    keys = np.empty((len(values), len(families)), np.uint64)
    for row in range(len(values)):
        target = scrambled(np.uint64(targets[row]))
        for feature in range(len(families)):
            key, is_present = families[feature] * target, True
            for term in range(bounds[feature], bounds[feature + 1]):
                value = values[row, atoms[term]] or padding[term]
                key += value * factors[term]
                is_present &= value != ABSENT
            keys[row, feature] = key if is_present else np.uint64(ABSENT)
    return keys
