"""The dictionaries' say in a target's reading, with weights that all targets share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.layers import Layers
from wsd_dask.language.pinyin import SOURCES, Dictionary, installed_dictionary, syllables_of
from wsd_dask.language.scripts import simplified, text_of

_PHRASE_WEIGHTS = np.array([0.0, 0.4, 1.3, 1.2, 1.6])  # by how the phrase fits the words


def with_readings(inventory: Inventory) -> tuple[Inventory, Dictionary | None]:
    """If the senses are pinyin: the dictionary, and its other readings of each character."""
    are_readings = inventory.are_readings
    if not any(are_readings):
        return inventory, None
    dictionary, in_phrases = installed_dictionary()
    senses = [
        [*own, *sorted(in_phrases.get(simplified(word), set()) - set(own))] if extended else own
        for word, own, extended in zip(inventory.words, inventory.senses, are_readings, strict=True)
    ]
    return replace(inventory, senses=senses), dictionary


@dataclass(frozen=True)
class Readings:
    """Scores for senses that are readings, taken at the first character in which they differ."""

    inventory: Inventory
    dictionary: Dictionary

    @cached_property
    def _pivots(self) -> tuple[Ints, Ints]:
        """Each word's telling character, and (words, senses) its syllables, or -1."""
        number = {syllable: i for i, syllable in enumerate(self.dictionary.syllables)}
        words, widths = self.inventory.words, self.inventory.widths
        pivots, syllables = np.zeros(len(words), int), np.full((len(words), widths.max()), -1)
        for target, (word, senses) in enumerate(zip(words, self.inventory.senses, strict=True)):
            places = list(zip(*(syllables_of(word, sense) for sense in senses), strict=False))
            if places:
                pivots[target] = pivot = np.argmax([len(set(place)) > 1 for place in places])
                syllables[target, : len(senses)] = [number.get(s, -1) for s in places[pivot]]
        return pivots, syllables

    def _at(self, layers: Layers, occurrences: Occurrences) -> Ints:
        start, stop = layers.unit_spans(occurrences)
        return np.minimum(start + self._pivots[0][occurrences.target], stop - 1)

    def scores(self, layers: Layers, occurrences: Occurrences) -> Floats:
        """(sources, occurrences, senses): each phrase list's vote."""
        at, votes = self._at(layers, occurrences), layers.votes
        agrees = votes.syllable[:, at, None] == self._pivots[1][occurrences.target]
        return _PHRASE_WEIGHTS[votes.fit[:, at, None]] * agrees

    def describe(self, layers: Layers, occurrences: Occurrences, sources: Ints) -> list[str]:
        """The phrase behind one vote of each occurrence."""
        at, votes = self._at(layers, occurrences), layers.votes
        phrases = zip(sources, votes.start[sources, at], votes.stop[sources, at], strict=True)
        return [f"{SOURCES[by]} has {text_of(layers.units[a:b])}" for by, a, b in phrases]
