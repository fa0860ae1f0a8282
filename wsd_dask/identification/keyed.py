"""Text as 64-bit keys, which features and patterns are made of."""

from abc import ABC, abstractmethod
from functools import cache, cached_property
from typing import Any

import numpy as np

from wsd_dask.arrays import Bools, Ints
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.language import get_language
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.lookup import key_of, word_keys
from wsd_dask.language.pinyin import Dictionary, Votes
from wsd_dask.language.scripts import text_of
from wsd_dask.language.segmented import TAG_KEYS, Segmented, letters
from wsd_dask.language.tokens import Tokens


class KeyedText(ABC):
    """An attribute, such as ``word``, gives each token a key that is the same in any text.

    Key 0 stands for nothing. Units are what phrases consist of: characters in Mandarin, and
    otherwise tokens.
    """

    language: str
    tokens: Tokens | None  # for an encoder to cut its rows from
    dictionary: Dictionary | None
    bounds: Ints  # (texts + 1,) the first token of each text
    units: Ints
    unit_starts: Ints  # (tokens + 1,) the first unit of each token
    unit_bounds: Ints  # (texts + 1,) and of each text
    kept: dict[Any, Any]  # what a classifier has worked out once for all its blocks of targets

    @abstractmethod
    def keys(self, attributes: tuple[str, ...]) -> Ints:
        """(attributes, tokens)."""

    @abstractmethod
    def spell(self, key: int) -> str | None:
        """The string behind a key of any attribute."""

    @cached_property
    def votes(self) -> Votes:
        assert self.dictionary is not None
        return self.dictionary.votes(self.units, self.unit_starts, self.unit_bounds)

    def unit_spans(self, found: Occurrences) -> tuple[Ints, Ints]:
        start, stop = self.unit_starts[found.first], self.unit_starts[found.stop]
        if self.language != "zh":
            return start, stop
        start += found.inset
        return start, np.minimum(start + (found.end - found.start), stop)


class KeyedCharacters(KeyedText):
    """Mandarin with the attributes that readings need (word, tag and content), and no Arrow."""

    language = "zh"

    def __init__(
        self, text: Segmented, dictionary: Dictionary | None, tokens: Tokens | None = None
    ) -> None:
        self.segmented, self.dictionary, self.tokens, self.kept = text, dictionary, tokens, {}
        self.units, self.unit_starts = text.characters, text.word_starts
        self.bounds, self.unit_bounds = text.word_bounds, text.bounds
        self._keys: Ints | None = None

    def keys(self, attributes: tuple[str, ...]) -> Ints:
        if self._keys is None:
            words, tags = word_keys(self.units, self.unit_starts), self.segmented.tags
            self._keys = _with_tags(words, tags, self.units, self.unit_starts, letters())
        if attributes == ("word", "tag"):
            return self._keys
        words, tags = self._keys
        is_word = np.logical_or.reduceat(letters()[self.units], self.unit_starts[:-1])
        content = words * (is_word & ~np.isin(words, _stop_word_keys()))
        by_name = {"word": words, "tag": tags, "content": content}
        return np.array([by_name[name] for name in attributes])

    def spell(self, key: int) -> str | None:
        if key not in self._spellings:
            return next((tag for tag, own in TAG_KEYS.items() if own == key), None)
        word = self._spellings[key]
        return text_of(self.units[self.unit_starts[word] : self.unit_starts[word + 1]])

    @cached_property
    def _spellings(self) -> dict[int, int]:
        return {key: word for word, key in enumerate(self.keys(("word", "tag"))[0].tolist())}


@cache
def _stop_word_keys() -> Ints:
    return np.array([*map(key_of, get_language("zh").stop_words)], np.uint64)


@optional_kernel
def _with_tags(words: Ints, tags: Ints, characters: Ints, starts: Ints, is_letter: Bools) -> Ints:
    """A punctuation mark is its own tag."""
    keys = np.empty((2, len(words)), np.uint64)
    for word in range(len(words)):
        is_word = tags[word] == 0
        for at in range(starts[word], starts[word + 1]):
            is_word |= is_letter[characters[at]]
        keys[0, word], keys[1, word] = words[word], tags[word] if is_word else words[word]
    return keys
