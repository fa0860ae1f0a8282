"""Tokens of any language as keys, with their sentences."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Ints, bounds_of, ranges
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.keyed import KeyedText
from wsd_dask.language import get_language
from wsd_dask.language.lookup import sequence_keys, string_keys
from wsd_dask.language.pinyin import Dictionary
from wsd_dask.language.scripts import code_points, simplified_words
from wsd_dask.language.spelling import normalize_all
from wsd_dask.language.tokens import NOT_A_WORD, Tokens

_MANDARIN_SENTENCE_END = r"^[。!?]|[\n\r]"
_SENTENCE_END = r"^[.!?।؟۔։።]$|\n\s*\n"


class KeyedTokens(KeyedText):
    """The attributes:

    ``word``: the token, normalized and in simplified characters. ``content``: the same, without
    punctuation and stop words. ``tag``: its part of speech, or punctuation as it is; ``class``: the
    tag's first letter. For text with no tags, ``shape`` stands in: a stop word as it is, and of any
    other word its capital or its ending. ``capital``: whether it starts with one.
    """

    tokens: Tokens

    def __init__(self, tokens: Tokens, language: str, dictionary: Dictionary | None = None) -> None:
        self.tokens, self.language, self.dictionary = tokens, language, dictionary
        self.bounds, self.kept = tokens.bounds, {}
        self._keys_of: dict[tuple[str, ...], Ints] = {}
        self._strings: dict[int, str] = {}
        self._spellings: list[tuple[Ints, pa.Array]] = []

    @classmethod
    def of_texts(cls, texts: list[str], language: str) -> "KeyedTokens":
        return cls(get_language(language).tokenize(pa.array(texts, pa.large_string())), language)

    def keys(self, attributes: tuple[str, ...]) -> Ints:
        if attributes not in self._keys_of:
            self._keys_of[attributes] = np.array([*map(self._build, attributes)])
        return self._keys_of[attributes]

    @cached_property
    def words(self) -> Ints:
        return self._keys(self._spelled)[self.tokens.ids]

    def _build(self, attribute: str) -> Ints:
        tokens, spelled = self.tokens, self._spelled
        if attribute == "word":
            return self.words
        if attribute in ("tag", "class"):
            if tokens.tags is None or tokens.tag_ids is None:
                return np.zeros(len(tokens.ids), np.uint64)
            tags = tokens.tags if attribute == "tag" else pc.utf8_slice_codeunits(tokens.tags, 0, 1)
            return np.where(self.is_word, self._keys(tags)[tokens.tag_ids], self.words)
        if attribute == "content":
            spelled = pc.if_else(self._is_content, spelled, "")
        elif attribute == "capital":
            spelled = pc.if_else(self._forms_like(r"^\p{Lu}"), "capital", "small")
        elif attribute == "shape":
            ending = pc.replace_substring_regex(spelled, r"^.*(..)$", r"-\1")
            shape = pc.if_else(self._forms_like(r"^\p{Lu}"), "Capital", ending)
            shape = pc.if_else(self._forms_like(r"^\d"), "0", shape)
            spelled = pc.if_else(self._is_content, shape, spelled)
        return self._keys(spelled)[tokens.ids]

    def _keys(self, strings: pa.Array) -> Ints:
        self._spellings.append((string_keys(strings), strings))
        return self._spellings[-1][0]

    def spell(self, key: int) -> str | None:
        if key not in self._strings:
            for keys, strings in self._spellings:
                self._strings.update(zip(keys.tolist(), strings.to_pylist(), strict=True))
            self._spellings.clear()
        return self._strings.get(key)

    @cached_property
    def _spelled(self) -> pa.Array:
        forms = self.tokens.forms
        spelled = normalize_all(forms)
        if self.language != "zh":
            return spelled
        # Characters must keep their places.
        spelled = pc.if_else(
            pc.equal(pc.utf8_length(spelled), pc.utf8_length(forms)), spelled, forms
        )
        return simplified_words(spelled)

    @cached_property
    def _is_content(self) -> Bools:
        stop_words = pa.array(get_language(self.language).stop_words, pa.large_string())
        is_stop = pc.is_in(self._spelled, stop_words).to_numpy(zero_copy_only=False)
        return (self.tokens.form_words != NOT_A_WORD) & ~is_stop

    def _forms_like(self, pattern: str, forms: pa.Array | None = None) -> Bools:
        forms = self.tokens.forms if forms is None else forms
        return pc.match_substring_regex(forms, pattern).to_numpy(zero_copy_only=False)

    @cached_property
    def is_word(self) -> Bools:
        return (self.tokens.form_words != NOT_A_WORD)[self.tokens.ids]

    @cached_property
    def unit_starts(self) -> Ints:  # type: ignore[override]
        """Each token's first unit, and then the number of units."""
        if self.language != "zh":
            return np.arange(len(self.tokens.ids) + 1)
        return bounds_of(self.tokens.form_lengths[self.tokens.ids])

    @cached_property
    def unit_bounds(self) -> Ints:  # type: ignore[override]
        return self.unit_starts[self.tokens.bounds]

    @cached_property
    def units(self) -> Ints:  # type: ignore[override]
        return self.units_of(slice(None))

    def units_of(self, tokens: Ints | slice) -> Ints:
        if self.language != "zh":
            return self.words[tokens]
        starts, ids = bounds_of(self.tokens.form_lengths), self.tokens.ids[tokens]
        return self._characters[ranges(starts[ids], starts[ids + 1])[0]]

    @cached_property
    def _characters(self) -> Ints:
        return code_points("".join(self._spelled.to_pylist()))

    @cached_property
    def word_units_before(self) -> Ints:
        """For each token, and then the end, how many units of words come before it."""
        return bounds_of(self.is_word * np.diff(self.unit_starts))

    @cached_property
    def character_starts(self) -> Ints:
        """Of each token and then the end, in the texts laid end to end."""
        return bounds_of(self.tokens.form_lengths[self.tokens.ids] + self.tokens.spaced)

    def occurrences(
        self, target: Ints, first: Ints, stop: Ints, inset: Ints, outset: Ints
    ) -> Occurrences:
        """Targets in these ranges of tokens, but for some characters at either end."""
        document, starts = self.tokens.document_of(first), self.character_starts
        origin = starts[self.tokens.bounds[document]]
        end = starts[stop] - self.tokens.spaced[stop - 1] - outset
        span = starts[first] + inset - origin, end - origin
        return Occurrences(target, 0 * target, first, stop, inset, document, *span)

    @cached_property
    def sentence_bounds(self) -> Ints:
        """The first token of each sentence, and then the number of tokens."""
        ids, spaced = self.tokens.ids, self.tokens.spaced
        ends_like = _MANDARIN_SENTENCE_END if self.language == "zh" else _SENTENCE_END
        is_end = self._forms_like(ends_like, self._spelled)[ids]
        is_blank = self._forms_like(r"^[\s\pZ]+$")[ids]
        trails = is_blank | self._forms_like(r"^[\p{Pe}\p{Pf}]$")[ids]
        trails |= self._forms_like('^"$')[ids] & spaced
        core = np.flatnonzero(is_end | ~trails)
        follows = np.flatnonzero(is_end[core[:-1]] & ~is_end[core[1:]])
        ends, starts = core[follows], core[follows + 1]
        if self.language != "zh":
            is_abbreviated = self._forms_like(r"^\p{Lu}\p{Ll}?$")[ids[np.maximum(ends - 1, 0)]]
            is_apart = spaced[starts - 1] | is_blank[starts - 1]
            opens = is_apart & ~is_abbreviated & ~self._forms_like(r"^\p{Ll}")[ids[starts]]
            starts = starts[opens | is_blank[ends]]
        is_bound = np.zeros(len(ids) + 1, bool)
        is_bound[starts] = is_bound[self.tokens.bounds] = True
        return np.flatnonzero(is_bound)

    def sentences_of(self, occurrences: Occurrences) -> tuple[Ints, Ints]:
        """The range of tokens of the sentence around each occurrence."""
        bounds = self.sentence_bounds
        before = np.searchsorted(bounds, occurrences.first, side="right") - 1
        return bounds[before], bounds[np.searchsorted(bounds, occurrences.stop)]

    def fingerprints(self, starts: Ints, stops: Ints) -> Ints:
        """A key for each range of tokens, blind to punctuation, spacing and segmentation."""
        tokens, _ = ranges(starts, stops)
        lengths = self.word_units_before[stops] - self.word_units_before[starts]
        return sequence_keys(self.units_of(tokens[self.is_word[tokens]]), bounds_of(lengths))
