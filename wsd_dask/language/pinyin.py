"""What the dictionaries say: the readings of characters, and of phrases found in a text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from wsd_dask.arrays import Ints, bounds_of, ranges
from wsd_dask.language.lookup import Phrases
from wsd_dask.language.readings import canonical_reading, is_chinese
from wsd_dask.language.scripts import code_points

SOURCES = ("pypinyin", "CC-CEDICT")
"""The phrase lists, the more trusted first."""

NO_PHRASE, ACROSS, INSIDE, WORDS, WORD = range(5)
"""How a phrase fits the segmenter's words: astride a cut, inside one, as several, or as one."""

NO_READING = 0
_CHARACTERS = 0x110000
# pypinyin's phrases write the tone sandhi of these two characters.
_WITHOUT_SANDHI = {("一", "yi2"): "yi1", ("一", "yi4"): "yi1", ("不", "bu2"): "bu4"}


def syllables_of(word: str, sense: str) -> list[str]:
    """A syllable for each of the word's characters, or none if the sense is not its reading."""
    syllables = re.findall("[a-z]+[1-5]", sense)
    is_pinyin = "".join(syllables) == sense == canonical_reading(sense.upper())
    return syllables if is_pinyin and len(syllables) == len(word) and is_chinese(word) else []


@dataclass(frozen=True)
class Votes:
    """For each source and each character of a text, what its best phrase there says."""

    syllable: Ints  # (sources, characters)
    fit: Ints
    start: Ints  # the phrase's range of characters
    stop: Ints


@dataclass(frozen=True)
class Dictionary:
    """Syllables are numbered; `NO_READING` is the empty one."""

    syllables: list[str]
    entries: Ints  # (entries, 2) a code point and one of its syllables, its commonest first
    phrases: Sequence[Phrases]  # for each source
    readings: Sequence[Ints]  # for each source, the syllables of all its phrases, end to end
    bounds: Sequence[Ints]  # and where each phrase's begin

    @cached_property
    def commonest(self) -> Ints:
        """The syllable of each code point on its own."""
        table = np.full(_CHARACTERS, NO_READING, np.uint16)
        points, first = np.unique(self.entries[:, 0], return_index=True)
        table[points] = self.entries[first, 1]
        return table

    @cached_property
    def of_character(self) -> dict[str, list[str]]:
        listed: dict[str, list[str]] = {}
        for point, syllable in self.entries.tolist():
            listed.setdefault(chr(point), []).append(self.syllables[syllable])
        return listed

    def votes(self, characters: Ints, word_starts: Ints, bounds: Ints) -> Votes:
        """The best phrase is the longest that respects the words' edges, or else the longest."""
        word = np.repeat(np.arange(len(word_starts) - 1), np.diff(word_starts))
        votes = Votes(*np.zeros((4, len(SOURCES), len(characters)), np.int32))
        for source, phrases in enumerate(self.phrases):
            phrase, start, stop = phrases.match(characters, bounds)
            first, last = word[start], word[stop - 1]
            is_flush = (word_starts[first] == start) & (word_starts[last + 1] == stop)
            fit = np.array([ACROSS, INSIDE, WORDS, WORD])[2 * is_flush + (first == last)]
            order = np.lexsort((-start, fit, stop - start, fit > ACROSS))
            rank = np.full(len(characters), -1)
            covered, _ = ranges(start[order], stop[order])
            np.maximum.at(rank, covered, np.repeat(np.arange(len(order)), (stop - start)[order]))
            at = np.flatnonzero(rank >= 0)
            best = order[rank[at]]
            place = self.bounds[source][phrase[best]] + at - start[best]
            votes.syllable[source, at] = self.readings[source][place]
            votes.fit[source, at] = fit[best]
            votes.start[source, at], votes.stop[source, at] = start[best], stop[best]
        return votes

    def read(self, characters: Ints, votes: Votes) -> Ints:
        """Each character's syllable by the dictionaries alone."""
        syllables = self.commonest[characters]
        for source in reversed(range(len(SOURCES))):
            syllables = np.where(votes.fit[source] > ACROSS, votes.syllable[source], syllables)
        return syllables

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"syllables": np.array(self.syllables), "entries": self.entries}
        for source, name in enumerate(SOURCES):
            arrays |= self.phrases[source].to_arrays(name)
            arrays[f"{name}.readings"] = self.readings[source]
            arrays[f"{name}.bounds"] = self.bounds[source]
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Dictionary":
        return cls(
            arrays["syllables"].tolist(),
            arrays["entries"],
            [Phrases.from_arrays(name, arrays) for name in SOURCES],
            [arrays[f"{name}.readings"] for name in SOURCES],
            [arrays[f"{name}.bounds"] for name in SOURCES],
        )


@cache
def installed_dictionary() -> tuple[Dictionary, dict[str, set[str]]]:
    """The dictionary, and the readings that each character has in its phrases.

    A model keeps a copy, so that it loads quickly and its answers outlast upgrades.
    """
    from pypinyin.phrases_dict import phrases_dict
    from pypinyin.pinyin_dict import pinyin_dict
    from pypinyin_dict.phrase_pinyin_data import cc_cedict

    numbers = {"": NO_READING}
    in_phrases: dict[str, set[str]] = {}

    def number(syllable: str) -> int:
        return numbers.setdefault(syllable, len(numbers))

    @cache
    def in_phrase(character: str, marked: str) -> int:
        syllable = canonical_reading(marked, bare_is_neutral=True)
        syllable = _WITHOUT_SANDHI.get((character, syllable), syllable)
        in_phrases.setdefault(character, set()).add(syllable)
        return number(syllable)

    def pack(source: Mapping[str, Sequence[Sequence[str]]]) -> tuple[Phrases, Ints, Ints]:
        phrases = [phrase for phrase, marked in source.items() if len(phrase) == len(marked) > 1]
        text, bounds = "".join(phrases), bounds_of([len(phrase) for phrase in phrases])
        marked = (choices[0] for phrase in phrases for choices in source[phrase])
        readings = np.fromiter(map(in_phrase, text, marked), np.uint16)
        return Phrases.of(code_points(text), bounds), readings, bounds.astype(np.int32)

    entries = [
        (point, number(canonical_reading(marked, bare_is_neutral=True)))
        for point, listed in pinyin_dict.items()
        for marked in listed.split(",")
    ]
    packed: Any = pack(phrases_dict), pack(cc_cedict.phrases_dict)
    dictionary = Dictionary(list(numbers), np.array(entries, np.int32), *zip(*packed, strict=True))
    return dictionary, in_phrases
