"""A reading for every character of a text: by a classifier for its targets, else by lookup."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsd_dask.arrays import Floats, Ints, bounds_of
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.evidence import SenseClassifier, clues
from wsd_dask.identification.keyed import KeyedCharacters, KeyedText
from wsd_dask.identification.voting import RuleVoter
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.lookup import Phrases
from wsd_dask.language.pinyin import Dictionary, syllables_of
from wsd_dask.language.reading_rules import NO_RULE, ReadingRules
from wsd_dask.language.scripts import simplified

BY_LOOKUP = -1.0
"""In place of the probability of a reading that no classifier chose."""

_SUREST, _OF_A_LOOKUP = 0.999, 0.99


class CharacterReadings(NamedTuple):
    syllable: Ints  # numbers of `CharacterReader.syllables`
    probability: Floats


class CharacterReader:
    """What the classifier has no target for is read by the ``builtin`` reader, or looked up."""

    def __init__(
        self,
        classifier: SenseClassifier,
        dictionary: Dictionary,
        rules: ReadingRules | None = None,
        builtin: "CharacterReader | None" = None,
    ) -> None:
        self.classifier, self.dictionary, self.builtin = classifier, dictionary, builtin
        self._rules = RuleVoter(rules) if rules else None
        self.is_without_rules = not rules and not builtin
        inventory = classifier.inventory
        self._targets = np.flatnonzero(inventory.are_readings)
        self._words = Phrases.of_strings([simplified(inventory.words[t]) for t in self._targets])
        readings = [syllables_of(word, sense) for word, sense in inventory.all_senses]
        own = [syllable for reading in readings for syllable in reading]
        known = builtin.syllables if builtin else dictionary.syllables
        self.syllables: list[str] = [*dict.fromkeys([*known, *own])]
        numbers = {syllable: number for number, syllable in enumerate(self.syllables)}
        self._senses = (
            inventory.sense_bounds,
            bounds_of([*map(len, readings)]),
            np.array([numbers[syllable] for syllable in own], np.int64),
        )

    def find(self, text: KeyedCharacters) -> tuple[Occurrences, Ints]:
        """As `contexts.occurrences.find` would, and with each one's first and last character."""
        matches = self._words.match(text.units, text.unit_bounds)
        found = _occurrences(
            matches, self._targets, text.unit_starts, text.unit_bounds, text.segmented.places
        )
        target, form, first, stop, inset, document, start, end = found[:8]
        return Occurrences(target, form, first, stop, inset, document, start, end), found[8:]

    def read(self, text: KeyedCharacters) -> CharacterReadings:
        if self in text.kept:
            return text.kept[self]
        if self.builtin:
            syllable, probability = self.builtin.read(text)
            readings = CharacterReadings(syllable.copy(), probability.copy())
        else:
            readings = self._look_up(text)
        found, spans = self.find(text)
        if spans.size:
            senses, probabilities = self.classifier.decide(text, found)
            _write(*readings, spans, found.target, senses, probabilities, *self._senses)
        text.kept[self] = readings
        return readings

    def evidence(self, text: KeyedCharacters) -> np.ndarray:
        """For each character, a string or None. As with readings, a longer target wins."""
        if (self, "evidence") not in text.kept:
            nothing = np.empty(len(text.units), object)
            evidence = self.builtin.evidence(text).copy() if self.builtin else nothing
            found, (starts, stops) = self.find(text)
            reasons = clues(self.classifier, text, found)
            for row in np.argsort(stops - starts, kind="stable"):
                evidence[starts[row] : stops[row]] = reasons[row]
            text.kept[self, "evidence"] = evidence
        return text.kept[self, "evidence"]

    def _look_up(self, text: KeyedCharacters) -> CharacterReadings:
        syllables = self.dictionary.read(text.units, text.votes)
        if self._rules:
            rule, ruled = self._rules.rulings(text)
            np.putmask(syllables, rule != NO_RULE, ruled)
        return CharacterReadings(syllables, np.full(len(syllables), BY_LOOKUP))


@dataclass(frozen=True)
class BuiltinVoter:
    """The built-in model's reading, as a vote in a user's model."""

    reader: CharacterReader

    def ballots(self, text: KeyedText) -> tuple[Ints, Floats]:
        assert isinstance(text, KeyedCharacters)
        syllable, probability = self.reader.read(text)
        probability = np.where(probability == BY_LOOKUP, _OF_A_LOOKUP, probability)
        probability = probability.clip(0.51, _SUREST)
        return syllable, np.log(probability / (1 - probability))

    def reason(self, text: KeyedText, at: int) -> str:
        assert isinstance(text, KeyedCharacters)
        own_clues = (self.reader.evidence(text)[at] or "").partition(": ")[2]
        return f"the built-in model [{own_clues or 'the dictionaries'}]"


@optional_kernel
def _occurrences(
    matches: Ints, targets: Ints, word_starts: Ints, bounds: Ints, places: Ints
) -> Ints:
    """The fields of `Occurrences`, and then each one's range of characters."""
    found = np.zeros((10, matches.shape[1]), np.int64)
    count = first = text = 0
    for match in range(matches.shape[1]):
        start, stop = matches[1, match], matches[2, match]
        while word_starts[first + 1] <= start:
            first += 1
        while bounds[text + 1] <= start:
            text += 1
        last = first
        while word_starts[last + 1] < stop:
            last += 1
        # 合计 is no word of 综合计划, so a target that straddles a word's edge is passed over.
        if first == last or (word_starts[first] == start and word_starts[last + 1] == stop):
            own, origin = found[:, count], places[bounds[text]]
            own[0], own[2], own[3] = targets[matches[0, match]], first, last + 1
            own[4], own[5] = start - word_starts[first], text
            own[6], own[7] = places[start] - origin, places[stop - 1] + 1 - origin
            own[8], own[9] = start, stop
            count += 1
    return found[:, :count].copy()


@optional_kernel
def _write(
    syllable: Ints,
    probability: Floats,
    spans: Ints,
    targets: Ints,
    senses: Ints,
    probabilities: Floats,
    sense_bounds: Ints,
    reading_bounds: Ints,
    readings: Ints,
) -> None:
    """A longer target wins over the characters in it."""
    longest = np.zeros(len(syllable), np.int64)
    for row in range(len(targets)):
        start, stop = spans[0, row], spans[1, row]
        reading = reading_bounds[sense_bounds[targets[row]] + senses[row]]
        for at in range(start, stop):
            if stop - start >= longest[at]:
                longest[at] = stop - start
                syllable[at] = readings[reading + at - start]
                probability[at] = probabilities[row, senses[row]]
