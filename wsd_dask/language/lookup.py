"""Looking up many strings or phrases at once, by 64-bit keys."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Bools, Ints, bounds_of, scramble, strings_to_bytes

_STEP = np.uint64(0x9E3779B97F4A7C15)
_STARTS_AT_ONCE = 1 << 15  # their keys stay in the cache


def sequence_keys(units: Ints, bounds: Ints) -> Ints:
    """A key for each run ``units[bounds[i]:bounds[i + 1]]``. An empty run's is 0."""
    places = np.arange(len(units)) - np.repeat(bounds[:-1], np.diff(bounds))
    sums = np.zeros(len(units) + 1, np.uint64)
    np.cumsum(scramble(units.astype(np.uint64) + places.astype(np.uint64) * _STEP), out=sums[1:])
    return np.diff(sums[bounds])


def string_keys(strings: pa.Array) -> Ints:
    return sequence_keys(*strings_to_bytes(strings))


@dataclass(frozen=True)
class KeyTable:
    """Sorted, distinct, evenly spread keys. Their leading bits say where to start looking."""

    keys: Ints

    @cached_property
    def _directory(self) -> tuple[np.uint64, Ints, Ints]:
        bits = len(self.keys).bit_length() + 1
        shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> shift).astype(np.int64), minlength=1 << bits)
        return shift, bounds_of(sizes).astype(np.int32), np.append(self.keys, ~np.uint64(0))

    def find(self, keys: Ints) -> Ints:
        """Each key's index, or -1."""
        shift, starts, stored = self._directory
        wanted = keys.ravel()
        at = starts.take((wanted >> shift).view(np.int64))
        seen = stored.take(at)
        behind = np.flatnonzero(seen < wanted)
        while len(behind):
            at[behind] += 1
            seen[behind] = stored.take(at[behind])
            behind = behind[seen[behind] < wanted[behind]]
        return np.where(seen == wanted, at, -1).reshape(keys.shape)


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
            key = _extended(key[longer], units[bounds[growing] + place])
            keys.append(key)
            phrases.append(np.where(lengths[growing] == place + 1, growing, -1))
        phrase = np.concatenate(phrases).astype(np.int32)
        complete_first = np.argsort(phrase < 0, kind="stable")
        distinct, first = np.unique(np.concatenate(keys)[complete_first], return_index=True)
        return cls(KeyTable(distinct), phrase[complete_first[first]])

    def match(self, units: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
        """Every match within one run of units: its phrase, start and stop."""
        is_last = np.zeros(len(units) + 1, bool)
        is_last[bounds - 1] = True
        found: list[tuple[Ints, ...]] = [(np.zeros(0, np.int64),) * 3]
        for at in range(0, len(units), _STARTS_AT_ONCE):
            starts = np.arange(at, min(at + _STARTS_AT_ONCE, len(units)))
            found += self._follow(starts, units, is_last)
        phrase, start, stop = map(np.concatenate, zip(*found, strict=True))
        return phrase, start, stop

    def _follow(self, start: Ints, units: Ints, is_last: Bools) -> Iterator[tuple[Ints, ...]]:
        """The matches from these starts, one length after the other."""
        key: Ints = np.zeros(len(start), np.uint64)
        place = 0
        while len(start):
            key = _extended(key, units[start + place])
            prefix = self.prefixes.find(key)
            alive = np.flatnonzero(prefix >= 0)
            start, key, phrase = start[alive], key[alive], self.phrase[prefix[alive]]
            whole = phrase >= 0
            yield phrase[whole], start[whole], start[whole] + place + 1
            has_room = ~is_last[start + place]
            start, key, place = start[has_room], key[has_room], place + 1

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.prefixes": self.prefixes.keys, f"{name}.phrase": self.phrase}

    @classmethod
    def from_arrays(cls, name: str, arrays: Mapping[str, np.ndarray]) -> "Phrases":
        return cls(KeyTable(arrays[f"{name}.prefixes"]), arrays[f"{name}.phrase"])


def _extended(keys: Ints, units: Ints) -> Ints:
    return scramble(keys + units.astype(np.uint64))
