"""What dictionaries, rules and the built-in model say of a target's reading, in log odds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.keyed import KeyedCharacters, KeyedText
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.pinyin import (
    SOURCES,
    installed_dictionary,
    readings_in_phrases,
    syllables_of,
)
from wsd_dask.language.reading_rules import (
    NEUTRAL,
    RULE_NAMES,
    ReadingRules,
    Rulings,
    readings_by_rule,
)
from wsd_dask.language.scripts import code_points, simplified, text_of

_PHRASE_WEIGHTS = np.array([0.0, 0.4, 1.3, 1.2, 1.6])  # by how the phrase fits the words
_RULE_WEIGHTS = np.array([0.0, 3.0, 6.0, 20.0, 20.0, 20.0])  # in the order of `RULE_NAMES`
_BUT_FOR_NEUTRAL = _RULE_WEIGHTS * (np.arange(len(RULE_NAMES)) != NEUTRAL)


def with_other_readings(inventory: Inventory, builtin: Inventory | None = None) -> Inventory:
    """A character whose senses are pinyin also gets every reading that a voter may give it."""
    learnt = dict(zip(builtin.words, builtin.senses, strict=True)) if builtin else {}
    senses = [*inventory.senses]
    for number in np.flatnonzero(inventory.are_readings):
        word = simplified(inventory.words[number])
        others = {*readings_in_phrases().get(word, ()), *readings_by_rule(word)}
        if builtin:
            others |= {*learnt.get(word, ()), *_looked_up(word)}
        senses[number] = [*dict.fromkeys([*senses[number], *sorted(others)])]
    return replace(inventory, senses=senses)


def _looked_up(word: str) -> set[str]:
    """What the dictionaries say of a word by itself."""
    dictionary, characters = installed_dictionary(), code_points(word)
    edges = np.array([0, len(word)])
    syllables = dictionary.read(characters, dictionary.votes(characters, edges, edges))
    return {"".join(dictionary.syllables[each] for each in syllables)} if syllables.all() else set()


class Voter(Protocol):
    def ballots(self, text: KeyedText) -> tuple[Ints, Floats]:
        """A syllable for each character, and the weight of that vote."""

    def reason(self, text: KeyedText, at: int) -> str: ...


@dataclass(frozen=True)
class PhraseVoter:
    """One of the phrase lists. All targets share its weights."""

    source: int

    def ballots(self, text: KeyedText) -> tuple[Ints, Floats]:
        votes = text.votes
        return votes.syllable[self.source], _PHRASE_WEIGHTS.take(votes.fit[self.source])

    def reason(self, text: KeyedText, at: int) -> str:
        start, stop = text.votes.start[self.source, at], text.votes.stop[self.source, at]
        return f"{SOURCES[self.source]} has {text_of(text.units[start:stop])}"


PHRASE_VOTERS = tuple(map(PhraseVoter, range(len(SOURCES))))


@dataclass(frozen=True)
class RuleVoter:
    rules: ReadingRules

    def rulings(self, text: KeyedText) -> Rulings:
        assert isinstance(text, KeyedCharacters)
        if "rulings" not in text.kept:
            text.kept["rulings"] = self.rules.apply(text.segmented, text.votes)
        return text.kept["rulings"]

    def ballots(self, text: KeyedText) -> tuple[Ints, Floats]:
        rule, syllable = self.rulings(text)
        weights = _RULE_WEIGHTS if self.rules.neutral_wins else _BUT_FOR_NEUTRAL
        return syllable, weights.take(rule)

    def reason(self, text: KeyedText, at: int) -> str:
        return RULE_NAMES[self.rulings(text).rule[at]]


@dataclass(frozen=True)
class Voting:
    """Votes go to the senses that are readings, by the first character in which those differ."""

    inventory: Inventory
    syllables: Sequence[str]  # as the voters number them
    voters: Sequence[Voter]
    bonus: Floats | None = None  # (words, senses) added to a vote for that sense

    @cached_property
    def _pivots(self) -> tuple[Ints, Ints, Floats]:
        """Each word's telling character, (words, senses) its syllables or -1, and the bonus."""
        number = {syllable: i for i, syllable in enumerate(self.syllables)}
        words, widths = self.inventory.words, self.inventory.widths
        pivots, syllables = np.zeros(len(words), int), np.full((len(words), widths.max()), -1)
        for target, (word, senses) in enumerate(zip(words, self.inventory.senses, strict=True)):
            places = list(zip(*(syllables_of(word, sense) for sense in senses), strict=False))
            if places:
                differing = (at for at, each in enumerate(places) if len(set(each)) > 1)
                pivots[target] = pivot = next(differing, 0)
                syllables[target, : len(senses)] = [number.get(s, -1) for s in places[pivot]]
        return pivots, syllables, np.zeros(syllables.shape) if self.bonus is None else self.bonus

    def places(self, text: KeyedText, found: Occurrences) -> Ints:
        """Of the occurrences' telling characters."""
        start, stop = text.unit_spans(found)
        return np.minimum(start + self._pivots[0].take(found.target), stop - 1)

    def add_to(self, scores: Floats, text: KeyedText, found: Occurrences) -> None:
        """``scores`` is (occurrences, senses)."""
        at, (_, syllables, bonus) = self.places(text, found), self._pivots
        for voter in self.voters:
            _add_votes(scores, found.target, at, *voter.ballots(text), syllables, bonus)

    def by_voter(self, text: KeyedText, found: Occurrences) -> Floats:
        """(voters, occurrences, senses)."""
        at, (_, syllables, bonus) = self.places(text, found), self._pivots
        scores = np.zeros((len(self.voters), len(at), syllables.shape[1]))
        for own, voter in zip(scores, self.voters, strict=True):
            _add_votes(own, found.target, at, *voter.ballots(text), syllables, bonus)
        return scores

    def describe(self, text: KeyedText, found: Occurrences, voters: Ints) -> list[str]:
        """The reason for one vote of each occurrence."""
        pairs = zip(voters.tolist(), self.places(text, found).tolist(), strict=True)
        return [self.voters[voter].reason(text, at) for voter, at in pairs]


@optional_kernel
def _add_votes(
    scores: Floats,
    targets: Ints,
    places: Ints,
    voted: Ints,
    weights: Floats,
    syllables: Ints,
    bonus: Floats,
) -> None:
    for row in range(len(scores)):
        word, at = targets[row], places[row]
        for sense in range(scores.shape[1]):
            if syllables[word, sense] == voted[at]:
                scores[row, sense] += weights[at] + bonus[word, sense]
