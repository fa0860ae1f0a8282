"""What the dictionaries say: the readings of characters, and of phrases found in a text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from wsd_dask.arrays import Bools, Ints, bounds_of
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.lookup import Phrases
from wsd_dask.language.phrase_files import (
    PhraseTable,
    cedict_phrases,
    character_readings,
    pypinyin_phrases,
)
from wsd_dask.language.readings import is_chinese, numbered, split_reading
from wsd_dask.language.scripts import code_points

SOURCES = ("pypinyin", "CC-CEDICT")
"""The phrase lists, the more trusted first."""

NO_PHRASE, ACROSS, INSIDE, WORDS, WORD = range(5)
"""How a phrase fits the segmenter's words: astride a cut, inside one, as several, or as one."""

NO_READING = 0
_CHARACTERS = 0x110000
# pypinyin's phrases write the tone sandhi of these two characters.
_WITHOUT_SANDHI = ("一", "yi2", "yi1"), ("一", "yi4", "yi1"), ("不", "bu2", "bu4")


def syllables_of(word: str, sense: str) -> list[str]:
    """A syllable for each of the word's characters, or none if the sense is not its reading."""
    syllables = split_reading(sense)
    return [*syllables] if len(syllables) == len(word) and is_chinese(word) else []


class Votes(NamedTuple):
    """For each source and each character of a text, what its best phrase there says."""

    syllable: Ints  # (sources, characters)
    fit: Ints
    start: Ints  # the phrase's range of characters
    stop: Ints
    phrase: Ints


@dataclass(frozen=True)
class PhraseList:
    phrases: Phrases
    readings: Ints  # the syllables of all its phrases, end to end
    bounds: Ints  # and where each phrase's begin
    has_alternatives: Bools  # whether the source lists others after one of those syllables
    spellings: Sequence[str]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.spellings, count()))


@dataclass(frozen=True)
class Dictionary:
    """Syllables are numbered; `NO_READING` is the empty one."""

    syllables: list[str]
    entries: Ints  # (entries, 2) a code point and one of its syllables, its commonest first
    sources: Sequence[PhraseList]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {syllable: number for number, syllable in enumerate(self.syllables)}

    @cached_property
    def commonest(self) -> Ints:
        """The syllable of each code point on its own."""
        table = np.full(_CHARACTERS, NO_READING, np.uint16)
        points, first = np.unique(self.entries[:, 0], return_index=True)
        table[points] = self.entries[first, 1]
        return table

    def has_phrase(self, text: str) -> bool:
        return any(text in source.numbers for source in self.sources)

    def votes(self, characters: Ints, word_starts: Ints, bounds: Ints) -> Votes:
        """The best phrase is the longest that respects the words' edges, or else the longest."""
        votes = np.zeros((len(Votes._fields), len(SOURCES), len(characters)), np.int32)
        for number, source in enumerate(self.sources):
            matches = source.phrases.match(characters, bounds)
            _vote(matches, word_starts, source.readings, source.bounds, number, votes)
        return Votes(votes[0], votes[1], votes[2], votes[3], votes[4])

    def read(self, characters: Ints, votes: Votes) -> Ints:
        """Each character's syllable by the dictionaries alone."""
        return _read(characters, self.commonest, votes.syllable, votes.fit)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"syllables": np.array(self.syllables), "entries": self.entries}
        for name, source in zip(SOURCES, self.sources, strict=True):
            arrays |= source.phrases.to_arrays(name)
            arrays |= {f"{name}.readings": source.readings, f"{name}.bounds": source.bounds}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Dictionary":
        """The copy that a model of format 1 holds."""
        sources = [
            PhraseList(
                Phrases.from_arrays(name, arrays),
                arrays[f"{name}.readings"],
                arrays[f"{name}.bounds"],
                np.zeros(0, bool),
                (),
            )
            for name in SOURCES
        ]
        return cls(arrays["syllables"].tolist(), arrays["entries"], sources)


@optional_kernel
def _vote(
    matches: Ints, word_starts: Ints, readings: Ints, bounds: Ints, source: int, votes: Ints
) -> None:
    syllables, fits, starts = votes[0, source], votes[1, source], votes[2, source]
    stops, phrases = votes[3, source], votes[4, source]
    first = 0
    for match in range(matches.shape[1]):
        phrase, start, stop = matches[0, match], matches[1, match], matches[2, match]
        while word_starts[first + 1] <= start:
            first += 1
        last = first
        while word_starts[last + 1] < stop:
            last += 1
        if word_starts[first] == start and word_starts[last + 1] == stop:
            fit = WORD if first == last else WORDS
        else:
            fit = INSIDE if first == last else ACROSS
        for at in range(start, stop):
            so_far = int(fits[at] > ACROSS), int(stops[at] - starts[at]), int(fits[at])
            if (int(fit > ACROSS), stop - start, fit) > so_far:
                syllables[at] = readings[bounds[phrase] + at - start]
                fits[at], starts[at], stops[at], phrases[at] = fit, start, stop, phrase


@optional_kernel
def _read(characters: Ints, commonest: Ints, voted: Ints, fits: Ints) -> Ints:
    syllables = np.empty(len(characters), np.int64)
    for at in range(len(characters)):
        syllables[at] = commonest[characters[at]]
        for source in range(len(voted) - 1, -1, -1):
            if fits[source, at] > ACROSS:
                syllables[at] = voted[source, at]
    return syllables


class _SyllableNumbers(dict[str, int]):
    """Numbers syllables as they come, by their spelling with a tone mark."""

    def __init__(self) -> None:
        self.syllables = {"": NO_READING}

    def __missing__(self, marked: str) -> int:
        self[marked] = number = self.syllables.setdefault(numbered(marked), len(self.syllables))
        return number


@cache
def installed_dictionary() -> Dictionary:
    """Built from the packages' files in each process."""
    numbers, alone = _SyllableNumbers(), character_readings()
    points = np.repeat([*map(int, alone)], [each.count(",") + 1 for each in alone.values()])
    listed = ",".join(alone.values()).split(",")
    syllables = np.fromiter(map(numbers.__getitem__, listed), np.int32)
    packed = [_pack(pypinyin_phrases(), numbers), _pack(cedict_phrases(), numbers)]
    entries = np.column_stack([points.astype(np.int32), syllables])
    neutral = (f"{syllable[:-1]}5" for syllable in numbers.syllables if syllable)
    return Dictionary([*dict.fromkeys([*numbers.syllables, *neutral])], entries, packed)


def _pack(table: PhraseTable, numbers: _SyllableNumbers) -> PhraseList:
    """Phrases keep their numbers. One that cannot be used is never matched."""
    lengths = np.fromiter(map(len, table.phrases), np.int64)
    is_usable = (lengths == table.sizes) & (lengths > 1)
    characters = code_points("".join(table.phrases))[np.repeat(is_usable, lengths)]
    is_kept = np.repeat(is_usable, table.sizes)
    readings = np.array([numbers[each] for each in table.marked], np.uint16)[
        table.readings[is_kept]
    ]
    for character, spoken, written in _WITHOUT_SANDHI:
        is_changed = (characters == ord(character)) & (readings == numbers.syllables.get(spoken))
        readings[is_changed] = numbers.syllables[written]
    bounds = bounds_of(lengths * is_usable)
    return PhraseList(
        Phrases.of(characters, bounds),
        readings,
        bounds.astype(np.int32),
        table.has_alternatives[is_kept],
        table.phrases,
    )


@cache
def readings_in_phrases() -> dict[str, set[str]]:
    """The readings that each character has in the installed phrases."""
    dictionary = installed_dictionary()
    found: dict[str, set[str]] = {}
    for source in dictionary.sources:
        usable = compress(source.spellings, np.diff(source.bounds))
        for character, syllable in set(zip("".join(usable), source.readings.tolist(), strict=True)):
            found.setdefault(character, set()).add(dictionary.syllables[syllable])
    return found
