"""The words and senses of a model or a labelled set, and its instances as arrays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from wsd_dask.arrays import Ints, bounds_of
from wsd_dask.contexts.occurrences import Occurrences, locate
from wsd_dask.formats.records import Instance
from wsd_dask.language import TOKENIZER_VERSION, Language, get_language
from wsd_dask.language.pinyin import syllables_of
from wsd_dask.language.readings import is_chinese
from wsd_dask.language.scripts import simplified, traditional
from wsd_dask.language.spelling import normalize
from wsd_dask.language.tokens import Tokens
from wsd_dask.store import Tokenization


@dataclass(frozen=True)
class Inventory:
    """Each word's spellings, and its senses with the commonest first."""

    language: str
    user_dictionary: tuple[str, ...]
    words: list[str]
    forms: list[list[str]]
    senses: list[list[str]]
    tokenizer: int = TOKENIZER_VERSION

    @classmethod
    def of(
        cls, instances: Sequence[Instance], language: str, user_dictionary: tuple[str, ...] = ()
    ) -> "Inventory":
        """Mined instances do not count towards which sense is the commonest."""
        counts: dict[str, Counter[str]] = {}
        spans: dict[str, set[str]] = {}
        for each in instances:
            counts.setdefault(each.word, Counter())[str(each.sense)] += each.pattern is None
            spans.setdefault(each.word, set()).add(each.text[each.start : each.end])
        words = sorted(counts)
        forms = [set(map(normalize, spans[word])) for word in words]
        if language == "zh":
            labelled = set().union(*forms)
            for own in forms:
                own |= {*map(simplified, own), *map(traditional, own)} - labelled
        senses = [sorted(sorted(counts[w]), key=counts[w].__getitem__, reverse=True) for w in words]
        return cls(language, user_dictionary, words, [sorted(own) for own in forms], senses)

    @property
    def tokenization(self) -> Tokenization:
        return Tokenization(self.language, self.user_dictionary, self.tokenizer)

    @property
    def tools(self) -> Language:
        return get_language(self.language, self.user_dictionary, self.tokenizer)

    @cached_property
    def widths(self) -> Ints:
        """How many senses each word has."""
        return np.array([len(senses) for senses in self.senses])

    @cached_property
    def sense_bounds(self) -> Ints:
        """Where each word's senses start, when the senses of all words are numbered in a row."""
        return bounds_of(self.widths)

    @cached_property
    def all_senses(self) -> list[tuple[str, str]]:
        """Each word and sense, in that numbering."""
        return [(w, sense) for w, own in zip(self.words, self.senses, strict=True) for sense in own]

    @cached_property
    def commonest(self) -> dict[str, str]:
        return dict(reversed(self.all_senses))

    @cached_property
    def are_readings(self) -> list[bool]:
        """For each word, whether all its senses are pinyin."""
        return [
            self.language == "zh" and all(syllables_of(word, sense) for sense in senses)
            for word, senses in zip(self.words, self.senses, strict=True)
        ]

    @cached_property
    def _numbers(self) -> dict[tuple[str, str | None], tuple[int, int]]:
        return {
            (word, sense): (target, number)
            for target, word in enumerate(self.words)
            for number, sense in enumerate(self.senses[target])
        }

    def labels(self, instances: Sequence[Instance]) -> tuple[Ints, Ints]:
        """Each instance's word, and its sense within the word."""
        numbers = [self._numbers[each.word, each.sense] for each in instances]
        target, sense = np.array(numbers, np.int64).reshape(-1, 2).T
        return target, sense

    def located(self, instances: Sequence[Instance]) -> Iterator[tuple[Ints, Tokens, Occurrences]]:
        """Row numbers, tokens and occurrences, apart for instances with their own segmentation."""
        kinds = np.array([bool(each.pieces) + bool(each.tags) for each in instances])
        for kind in np.unique(kinds):
            rows = np.flatnonzero(kinds == kind)
            yield rows, *locate([instances[row] for row in rows.tolist()], self.tools, self.words)


def language_of(instances: Sequence[Instance]) -> Literal["en", "zh"]:
    """Mandarin if most targets are written in Chinese characters."""
    chinese = sum(is_chinese(each.text[each.start : each.end]) for each in instances)
    return "zh" if 2 * chinese > len(instances) else "en"
