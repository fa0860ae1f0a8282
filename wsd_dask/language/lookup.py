"""Looking up many strings or phrases at once, by 64-bit keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints, bounds_of, scramble, strings_to_bytes
from wsd_dask.language.kernels import kernel_helper, optional_kernel
from wsd_dask.language.scripts import code_points

_STEP = np.uint64(0x9E3779B97F4A7C15)
_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)
_FACTORS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@kernel_helper
def scrambled(key: np.uint64) -> np.uint64:
    """`scramble` for one number."""
    key += _STEP
    key = (key ^ key >> _SHIFTS[0]) * _FACTORS[0]
    key = (key ^ key >> _SHIFTS[1]) * _FACTORS[1]
    return key ^ key >> _SHIFTS[2]


def sequence_keys(units: Ints, bounds: Ints) -> Ints:
    """A key for each run ``units[bounds[i]:bounds[i + 1]]``. An empty run's is 0."""
    places = np.arange(len(units)) - np.repeat(bounds[:-1], np.diff(bounds))
    sums = np.zeros(len(units) + 1, np.uint64)
    np.cumsum(scramble(units.astype(np.uint64) + places.astype(np.uint64) * _STEP), out=sums[1:])
    return np.diff(sums[bounds])


def string_keys(strings: pa.Array) -> Ints:
    return sequence_keys(*strings_to_bytes(strings))


@optional_kernel
def word_keys(characters: Ints, bounds: Ints) -> Ints:
    """`string_keys`, for strings that are runs of code points."""
    keys = np.zeros(len(bounds) - 1, np.uint64)
    for word in range(len(keys)):
        place = np.uint64(0)
        for at in range(bounds[word], bounds[word + 1]):
            point = int(characters[at])
            more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)
            for later in range(more, -1, -1):  # its bytes in UTF-8
                byte = point >> 6 * later
                if more:
                    byte = byte | 0xFF80 >> more & 0xFF if later == more else byte & 0x3F | 0x80
                keys[word] += scrambled(np.uint64(byte) + place)
                place += _STEP
    return keys


def key_of(string: str) -> int:
    """One string's key, with no need of Arrow or Numba."""
    units = np.frombuffer(string.encode(), np.uint8)
    return int(sequence_keys(units, np.array([0, len(units)]))[0])


@dataclass(frozen=True)
class KeyTable:
    """Sorted, distinct, evenly spread keys. Their leading bits say where to start looking."""

    keys: Ints

    def __reduce__(self) -> tuple[type["KeyTable"], tuple[Ints]]:
        """The directory is as large as the keys, and quick to make again."""
        return KeyTable, (self.keys,)

    @cached_property
    def directory(self) -> tuple[np.uint64, Ints, Ints]:
        """A shift that leaves the leading bits, their first places, and the keys with a stopper."""
        bits = len(self.keys).bit_length() + 1
        shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> shift).astype(np.int64), minlength=1 << bits)
        return shift, bounds_of(sizes).astype(np.int32), np.append(self.keys, ~np.uint64(0))

    def find(self, keys: Ints) -> Ints:
        """Each key's index, or -1."""
        return _find(keys.ravel(), *self.directory).reshape(keys.shape)


@optional_kernel
def _find(keys: Ints, shift: np.uint64, starts: Ints, stored: Ints) -> Ints:
    found = np.empty(len(keys), np.int64)
    # In a loop of their own, these reads of memory overlap.
    for i in range(len(keys)):
        found[i] = starts[keys[i] >> shift]
    for i in range(len(keys)):
        at = found[i]
        at += stored[at] < keys[i]
        while stored[at] < keys[i]:
            at += 1
        found[i] = at if (stored[at] == keys[i]) & (at < len(stored) - 1) else -1
    return found


@dataclass(frozen=True)
class Phrases:
    """A trie of phrases, whose units may be characters or words' keys."""

    prefixes: KeyTable
    phrase: Ints  # which phrase each prefix completes, or -1

    @classmethod
    def of(cls, units: Ints, bounds: Ints) -> "Phrases":
        """Of equal phrases, the first counts."""
        lengths = np.diff(bounds)
        growing = np.arange(len(lengths))
        key: Ints = np.zeros(len(lengths), np.uint64)
        keys, phrases = [key[:0]], [growing[:0]]
        for place in range(lengths.max(initial=0)):
            longer = lengths[growing] > place
            growing = growing[longer]
            key = scramble(key[longer] + units[bounds[growing] + place].astype(np.uint64))
            keys.append(key)
            phrases.append(np.where(lengths[growing] == place + 1, growing, -1))
        phrase = np.concatenate(phrases).astype(np.int32)
        complete_first = np.argsort(phrase < 0, kind="stable")
        distinct, first = np.unique(np.concatenate(keys)[complete_first], return_index=True)
        return cls(KeyTable(distinct), phrase[complete_first[first]])

    @classmethod
    def of_strings(cls, strings: Sequence[str]) -> "Phrases":
        return cls.of(code_points("".join(strings)), bounds_of([*map(len, strings)]))

    def match(self, units: Ints, bounds: Ints) -> Ints:
        """(3, matches): the phrase, start and stop of each match within one run of units.

        They come by their starts, and then the shorter first.
        """
        return _match(units, bounds, *self.prefixes.directory, self.phrase)

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.prefixes": self.prefixes.keys, f"{name}.phrase": self.phrase}

    @classmethod
    def from_arrays(cls, name: str, arrays: Mapping[str, np.ndarray]) -> "Phrases":
        return cls(KeyTable(arrays[f"{name}.prefixes"]), arrays[f"{name}.phrase"])


@optional_kernel
def _match(
    units: Ints, bounds: Ints, shift: np.uint64, starts: Ints, stored: Ints, phrase: Ints
) -> Ints:
    """All starts advance together, a unit at a time, so that their reads of memory overlap."""
    count = bounds[-1] if len(bounds) else 0
    begins, limits, places = np.arange(count), np.empty(count, np.int64), np.empty(count, np.int64)
    keys, before = np.zeros(count, np.uint64), np.zeros(count + 1, np.int64)
    for run in range(len(bounds) - 1):
        for start in range(bounds[run], bounds[run + 1]):
            limits[start] = bounds[run + 1]
    found, length = [], 0
    while count:
        for i in range(count):
            keys[i] = scrambled(keys[i] + np.uint64(units[begins[i] + length]))
            places[i] = starts[keys[i] >> shift]
        for i in range(count):
            places[i] += stored[places[i]] < keys[i]
        alive, length = 0, length + 1
        for i in range(count):
            at, key, start = places[i], keys[i], begins[i]
            while stored[at] < key:
                at += 1
            begins[alive], keys[alive], places[alive] = start, key, at
            alive += (stored[at] == key) & (at < len(phrase))
        count = 0
        for i in range(alive):
            start = begins[i]
            if phrase[places[i]] >= 0:
                found.append((int(phrase[places[i]]), start, start + length))
                before[start + 1] += 1
            begins[count], keys[count] = start, keys[i]
            count += start + length < limits[start]
    for start in range(len(before) - 1):
        before[start + 1] += before[start]
    matches = np.empty((3, len(found)), np.int64)
    for number, start, stop in found:
        at = before[start]
        matches[0, at], matches[1, at], matches[2, at] = number, start, stop
        before[start] += 1
    return matches
