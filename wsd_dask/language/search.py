"""Searching tokenized text for many words, phrases or strings of characters at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Columns, Ints, bounds_of, kernel, positions_in, ranges
from wsd_dask.language import Language
from wsd_dask.language.scripts import code_points, simplified, without_radicals
from wsd_dask.language.spelling import normalize
from wsd_dask.language.tokens import FEW, NOT_A_WORD, Tokens

# A document is in traditional characters if more than this share of it has a simplified form.
_TRADITIONAL_SHARE = 0.03


@dataclass(frozen=True)
class Matches(Columns):
    """In text order."""

    pattern: Ints
    first: Ints  # the first token
    stop: Ints  # the token after the last
    inset: Ints  # characters of the first token that come before the match
    outset: Ints  # characters of the last token that come after it


class Patterns:
    """Sequences of symbols, which are words or characters, indexed by their first symbol."""

    def __init__(self, sequences: list[list[str]]) -> None:
        self.sequences = sequences
        symbols = [symbol for sequence in sequences for symbol in sequence]
        self._numbers = {symbol: number for number, symbol in enumerate(dict.fromkeys(symbols))}
        self._lengths = np.array([*map(len, sequences)], np.int64)
        flat, edges = self.numbers_of(symbols), bounds_of(self._lengths)
        usable = np.flatnonzero(self._lengths)
        by_head = usable[np.argsort(flat[edges[usable]], kind="stable")]
        heads = np.searchsorted(flat[edges[by_head]], np.arange(len(self._numbers) + 1))
        self._index = flat, edges, by_head, heads

    def numbers_of(self, symbols: Iterable[str]) -> Ints:
        """Each symbol's number, or -1 if no pattern has it."""
        return np.array([self._numbers.get(symbol, -1) for symbol in symbols], np.int32)

    def numbers_of_words(self, words: pa.Array) -> Ints:
        if len(words) <= max(FEW, len(self._numbers)):
            return self.numbers_of(words.to_pylist())
        return positions_in(words, pa.array(list(self._numbers), words.type))

    def match(self, ids: Ints, numbers: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
        """Each match in ``numbers[ids]``: which pattern, where it starts and where it stops."""
        pattern, at = _match(ids, numbers, bounds, *self._index)
        return pattern, at, at + self._lengths[pattern]


@dataclass(frozen=True)
class WordSearch:
    """For words and phrases."""

    patterns: Patterns

    @classmethod
    def of(cls, spellings: Sequence[str], language: Language) -> Self:
        return cls(Patterns(words_of(spellings, language)))

    def matches(self, tokens: Tokens) -> Matches:
        stream = tokens.stream
        numbers = self.patterns.numbers_of_words(tokens.words)
        pattern, at, after = self.patterns.match(stream.ids, numbers, stream.bounds)
        first, stop = stream.tokens[at].astype(np.int64), stream.tokens[after - 1] + np.int64(1)
        nothing = np.zeros(len(first), np.int64)
        matches = Matches(pattern, first, stop, nothing, nothing)
        interrupted = stop - first > after - at
        if interrupted.any():
            interrupted[interrupted] = _cross_clauses(tokens, matches[interrupted])
            return matches[~interrupted]
        return matches


def words_of(phrases: Sequence[str], language: Language) -> list[list[str]]:
    """The words of each, as they are counted. Without spaces, a phrase is taken as one word."""
    if not language.has_spaces:
        return [[language.spell("".join(phrase.split()))] for phrase in phrases]
    tokens = language.tokenize(pa.array(phrases, pa.large_string()))
    words = tokens.words.take(tokens.stream.ids)
    return list(pa.LargeListArray.from_arrays(tokens.stream.bounds, words).to_pylist())


def _cross_clauses(tokens: Tokens, matches: Matches) -> Bools:
    """``e-mail`` and ``New\\nYork`` are phrases; ``new. York`` is not."""
    inner, bounds = ranges(matches.first, matches.stop - 1)
    is_blank = pc.utf8_is_space(tokens.forms).to_numpy(zero_copy_only=False)
    is_mark = (tokens.form_words == NOT_A_WORD) & ~is_blank
    ends = is_mark[tokens.ids[inner]] & (tokens.spaced[inner] | is_blank[tokens.ids[inner + 1]])
    return np.logical_or.reduceat(ends, bounds[:-1])


@dataclass(frozen=True)
class CharacterSearch:
    """For strings that lie inside one word or are made of whole words: 合计 is not in 综合计划.

    With ``both_scripts``, 发 also finds 發 and 髮, and 髮 finds 发 in simplified documents. A use
    that one pattern spells as the text does is not given to another.
    """

    patterns: Patterns
    both_scripts: bool

    @classmethod
    def of(cls, spellings: Sequence[str], language: Language) -> Self:
        both_scripts = language.version > 1
        strings = [normalize("".join(each.split())) for each in spellings]
        if both_scripts:
            strings = [*map(without_radicals, strings)]
        return cls(Patterns([*map(list, strings)]), both_scripts)

    @cached_property
    def _simplified(self) -> Patterns | None:
        """The traditional patterns in simplified characters, if there are any."""
        strings = ["".join(sequence) for sequence in self.patterns.sequences]
        changed = [[*plain] if (plain := simplified(each)) != each else [] for each in strings]
        return Patterns(changed) if any(changed) else None

    @cached_property
    def _is_latin(self) -> Bools:
        return np.array(["".join(each).isascii() for each in self.patterns.sequences], bool)

    def matches(self, tokens: Tokens) -> Matches:
        form_starts = bounds_of(tokens.form_lengths)
        characters, starts = ranges(form_starts[tokens.ids], form_starts[tokens.ids + 1])
        pattern, at, after = self._search(tokens, characters, starts[tokens.bounds])
        first, stop = starts.searchsorted(at, side="right") - 1, starts.searchsorted(after)
        inset, outset = at - starts[first], starts[stop] - after
        # Latin letters make whole words even here.
        is_inside = (stop - first == 1) & ~self._is_latin[pattern]
        return Matches(pattern, first, stop, inset, outset)[is_inside | (inset + outset == 0)]

    def _search(self, tokens: Tokens, characters: Ints, bounds: Ints) -> tuple[Ints, ...]:
        """``characters`` is the text, as places in the forms laid end to end."""
        forms = tokens.forms.to_pylist()
        written = "".join(forms)
        numbers = self._numbers(self.patterns, written)
        searches = [self.patterns.match(characters, numbers, bounds)]
        if not self.both_scripts:
            return searches[0]
        plain = _as_spelled(forms, tokens)
        if plain != written:
            plain_numbers = self._numbers(self.patterns, plain)
            if (plain_numbers != numbers).any():
                searches.append(self.patterns.match(characters, plain_numbers, bounds))
        if other := self._simplified:
            found = other.match(characters, self._numbers(other, written), bounds)
            is_simplified = _are_simplified(written, plain, characters, bounds)
            keep = is_simplified[bounds.searchsorted(found[1], side="right") - 1]
            searches.append((found[0][keep], found[1][keep], found[2][keep]))
        return _first_claims(searches) if len(searches) > 1 else searches[0]

    def _numbers(self, patterns: Patterns, text: str) -> Ints:
        if self.both_scripts:
            text = without_radicals(text)
        if len(text) <= FEW:
            return patterns.numbers_of(map(_normalized_character, text))
        distinct, which = np.unique(code_points(text), return_inverse=True)
        return patterns.numbers_of(map(_normalized_character, map(chr, distinct.tolist())))[which]


_normalized_character = lru_cache(maxsize=1 << 15)(normalize)


def _as_spelled(forms: list[str], tokens: Tokens) -> str:
    """The forms end to end, each as its word is spelled if that keeps the characters in place."""
    words = [*tokens.words.to_pylist(), ""]
    spelled = map(words.__getitem__, tokens.form_words.tolist())
    pairs = zip(forms, spelled, strict=True)
    return "".join(word if len(word) == len(form) else form for form, word in pairs)


def _are_simplified(written: str, plain: str, characters: Ints, bounds: Ints) -> Bools:
    """For each document."""
    points = code_points(written)
    is_traditional = (points != code_points(plain)) & (points >= 0x3400) & (points < 0xA000)
    counts = np.diff(np.flatnonzero(is_traditional[characters]).searchsorted(bounds))
    return counts <= _TRADITIONAL_SHARE * np.diff(bounds)


def _first_claims(searches: list[tuple[Ints, Ints, Ints]]) -> tuple[Ints, ...]:
    """All of the first search, and of the later ones one match for each span that is still free."""
    pattern, at, after = map(np.concatenate, zip(*searches, strict=True))
    order = np.lexsort((after, at))  # stable, so the earliest search leads among equal spans
    is_new = np.ones(len(order), bool)
    is_new[1:] = (np.diff(at[order]) != 0) | (np.diff(after[order]) != 0)
    kept = order[is_new | (order < len(searches[0][0]))]
    return pattern[kept], at[kept], after[kept]


@kernel
def _match(
    ids: Ints, symbols: Ints, bounds: Ints, flat: Ints, edges: Ints, by_head: Ints, heads: Ints
) -> tuple[Ints, Ints]:
    found, places = [], []
    for document in range(len(bounds) - 1):
        stop = bounds[document + 1]
        for at in range(bounds[document], stop):
            head = symbols[ids[at]]
            if head < 0:
                continue
            for candidate in range(heads[head], heads[head + 1]):
                pattern = by_head[candidate]
                expected, here = edges[pattern] + 1, at + 1
                while expected < edges[pattern + 1] and here < stop:
                    if symbols[ids[here]] != flat[expected]:
                        break
                    expected, here = expected + 1, here + 1
                if expected == edges[pattern + 1]:
                    found.append(pattern)
                    places.append(at)
    return np.array(found, np.int64), np.array(places, np.int64)
