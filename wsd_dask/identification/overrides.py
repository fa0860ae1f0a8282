"""A user's phrases, whose senses or readings win over any model."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.errors import WsdError
from wsd_dask.formats.tables import read_table
from wsd_dask.identification.keyed import KeyedCharacters, KeyedText
from wsd_dask.identification.keyed_tokens import KeyedTokens
from wsd_dask.language import get_language
from wsd_dask.language.lookup import Phrases
from wsd_dask.language.pinyin import syllables_of
from wsd_dask.language.readings import canonical_reading, is_chinese
from wsd_dask.language.scripts import simplified
from wsd_dask.language.segmented import Segmented
from wsd_dask.language.spelling import normalize
from wsd_dask.language.tokens import Tokens


class Override(NamedTuple):
    """Within ``phrase``, ``word`` has this sense. A reading also holds for parts of the word."""

    phrase: str
    word: str
    sense: str

    def sense_of(self, word: str, place: int) -> str | None:
        """Of a word that starts at this character of the phrase."""
        if _plain(word) == _plain(self.word):
            return self.sense
        syllables = syllables_of(self.word, self.sense)
        for start in range(max(0, place + len(word) - len(syllables)), place + 1):
            if _plain(self.phrase).startswith(_plain(self.word), start):
                return "".join(syllables[place - start :][: len(word)])
        return None


@lru_cache(maxsize=1 << 16)
def _plain(text: str) -> str:
    return simplified(normalize(text)) if is_chinese(text) else normalize(text)


def read_overrides(location: str | Path, *, encoding: str | None = None) -> list[Override]:
    """A table of ``phrase`` and ``sense``, and the ``word`` in it unless it is the whole phrase."""
    synonyms = {"reading": "sense", "pinyin": "sense"}
    rows = read_table(location, ["phrase", "sense"], synonyms=synonyms, encoding=encoding)
    seen: dict[tuple[str, str], tuple[int, Override]] = {}
    for number, cells in rows:
        try:
            new = _override(cells["phrase"].strip(), cells.get("word", "").strip(), cells["sense"])
        except ValueError as error:
            raise WsdError(f"{location}, row {number}: {error}") from None
        row, old = seen.setdefault((_plain(new.phrase), _plain(new.word)), (number, new))
        if old.sense != new.sense:
            raise WsdError(f"{location}, rows {row} and {number} disagree on '{new.phrase}'.")
    return [override for _, override in seen.values()]


def _override(phrase: str, word: str, sense: str) -> Override:
    if not phrase or not (sense := sense.strip()):
        raise ValueError("both a phrase and a sense are needed.")
    if not is_chinese(phrase):
        return Override(phrase, word or phrase, sense)
    phrase = "".join(phrase.split())
    if _plain(word) not in _plain(phrase):
        raise ValueError(f"'{word}' is not part of '{phrase}'.")
    reading = canonical_reading(sense)
    if not word and not syllables_of(phrase, reading):
        raise ValueError(
            f"'{sense}' is not one syllable, with its tone, for each character of '{phrase}'. "
            "To set only a part of the phrase, name it in a column 'word'."
        )
    return Override(phrase, word or phrase, reading)


@dataclass(frozen=True)
class Overrides:
    """Where phrases overlap, the longer wins; of two as long, the later entry."""

    entries: Sequence[Override]
    language: str

    @cached_property
    def _phrases(self) -> tuple[Phrases, dict[int, list[Override]]]:
        spellings = [_plain(entry.phrase) for entry in self.entries]
        text: KeyedText = (
            KeyedCharacters(Segmented.of_texts(spellings, get_language("zh")), None)
            if self.language == "zh"
            else KeyedTokens.of_texts(spellings, self.language)
        )
        first: dict[bytes, int] = {}
        entries: dict[int, list[Override]] = {}
        for number, units in enumerate(np.split(text.units, text.unit_bounds[1:-1])):
            alike = entries.setdefault(first.setdefault(units.tobytes(), number), [])
            alike.append(self.entries[number])
        return Phrases.of(text.units, text.unit_bounds), entries

    def require_readings(self, words: Container[str] | None = None) -> None:
        """For these words, or for all, a sense that is not pinyin can only be a slip."""
        for phrase, word, sense in self.entries:
            if (words is None or word in words) and not syllables_of(word, sense):
                raise WsdError(
                    f"The override for '{phrase}' reads {word} as '{sense}'. Give one syllable, "
                    "with its tone, for each character."
                )

    def senses_for(self, words: Sequence[str]) -> list[list[str]]:
        """For each word, every sense that an entry may give it."""
        given: dict[str, list[str]] = {_plain(word): [] for word in words}
        for entry in self.entries:
            phrase = _plain(entry.phrase)
            given.get(_plain(entry.word), []).append(entry.sense)
            for start, stop in combinations(range(len(phrase) + 1), 2):
                if (part := phrase[start:stop]) in given and (sense := entry.sense_of(part, start)):
                    given[part].append(sense)
        return [given[_plain(word)] for word in words]

    def matches(self, text: KeyedText) -> Iterator[tuple[Override, int, int]]:
        """Each entry with the range of units that it covers, the winners last."""
        if not self.entries:
            return
        phrases, entries = self._phrases
        phrase, start, stop = phrases.match(text.units, text.unit_bounds)
        for i in np.lexsort((phrase, stop - start)):
            for entry in entries[int(phrase[i])]:
                yield entry, int(start[i]), int(stop[i])

    def senses(
        self, tokens: Tokens, occurrences: Occurrences, words: Sequence[str]
    ) -> dict[int, tuple[str, str]]:
        """For those of the words, at these occurrences, that are overridden: sense, phrase."""
        text: KeyedText = (
            KeyedCharacters(Segmented.of_tokens(tokens, get_language("zh")), None)
            if self.language == "zh"
            else KeyedTokens(tokens, self.language)
        )
        starts, stops = text.unit_spans(occurrences)
        order = np.argsort(starts, kind="stable")
        ordered, found = starts[order], {}
        for entry, start, stop in self.matches(text):
            for row in order[slice(*np.searchsorted(ordered, [start, stop]))].tolist():
                if stops[row] <= stop and (
                    sense := entry.sense_of(words[row], starts[row] - start)
                ):
                    found[row] = sense, entry.phrase
        return found
