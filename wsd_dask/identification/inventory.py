"""The words and senses of a model or a labelled set, and its instances as arrays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wsd_dask.arrays import Ints, bounds_of
from wsd_dask.contexts.occurrences import Occurrences, locate
from wsd_dask.formats.records import Instance
from wsd_dask.language import TOKENIZER_VERSION, Language, get_language
from wsd_dask.language.pinyin import syllables_of
from wsd_dask.language.scripts import simplified, traditional
from wsd_dask.language.spelling import normalize
from wsd_dask.language.tokens import Tokens

if TYPE_CHECKING:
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
        cls,
        instances: Sequence[Instance],
        language: str,
        user_dictionary: tuple[str, ...] = (),
        tokenizer: int = TOKENIZER_VERSION,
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
        return cls(language, user_dictionary, words, [*map(sorted, forms)], senses, tokenizer)

    def with_inflections(self) -> "Inventory":
        """Adds each word's other forms, but for those that are labelled as another word."""
        if self.language == "zh":
            return self
        from wsd_dask.language.lemmas import all_forms

        taken = set().union(*self.forms)
        single = sorted(form for form in taken if self.tools.is_word(form) and " " not in form)
        related = dict(zip(single, all_forms(single, self.tools), strict=True))
        forms = []
        for own in self.forms:
            others = {other for form in own for other in related.get(form, ())} - taken
            taken |= others
            forms.append([*own, *sorted(others)])
        return replace(self, forms=forms)

    @property
    def tokenization(self) -> "Tokenization":
        from wsd_dask.store import Tokenization  # Zarr takes too long to load for `wsd pinyin`

        return Tokenization(self.language, self.user_dictionary, self.tokenizer)

    @property
    def tools(self) -> Language:
        return get_language(self.language, self.user_dictionary, self.tokenizer)

    @cached_property
    def widths(self) -> Ints:
        """How many senses each word has."""
        return np.array([len(senses) for senses in self.senses])

    @cached_property
    def most_senses(self) -> int:
        return int(self.widths.max())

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
