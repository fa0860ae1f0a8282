"""Tokenized text as integer arrays."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Ints, kernel, ranges
from wsd_dask.language import TOKENIZER_VERSION, Language

NOT_A_WORD = -1
FEW = 100  # for so few strings, Python is done before Arrow has set up its calls
WORD_CATEGORIES = frozenset(["Lu", "Ll", "Lt", "Lm", "Lo", "Nd", "Nl"])  # letters and digits


@dataclass(frozen=True)
class WordStream:
    """The words of a `Tokens`, with punctuation and white space left out."""

    ids: Ints  # (words,) indices into `Tokens.words`
    tokens: Ints  # (words,) which token each word is
    bounds: Ints  # (documents + 1,)

    def counts(self, types: int) -> tuple[Ints, Ints]:
        """Each word's frequency and document frequency."""
        counts = _count_words(self.ids, self.bounds, types)
        return counts[:, 0].astype(np.int64), counts[:, 1].astype(np.int64)


@dataclass(frozen=True)
class Tokens:
    """Documents as one run of tokens, from which their exact text can be rebuilt.

    A token is a word, a punctuation mark, or white space other than one blank after a token.
    """

    ids: Ints  # (tokens,) int32 indices into `forms`
    spaced: Bools  # (tokens,) whether one blank follows
    bounds: Ints  # (documents + 1,) int64, the first token of each document
    forms: pa.Array  # distinct spellings, as in the text
    form_words: Ints  # (forms,) int32 indices into `words`, or NOT_A_WORD
    words: pa.Array  # distinct normalized words
    tag_ids: Ints | None = None  # (tokens,) indices into `tags`
    tags: pa.Array | None = None  # distinct parts of speech
    version: int = TOKENIZER_VERSION

    @classmethod
    def of(
        cls,
        language: Language,
        pieces: pa.Array,
        spaced: Bools,
        bounds: Ints,
        tags: pa.Array | None = None,
    ) -> "Tokens":
        """From one string for each token."""
        encoded = pc.dictionary_encode(pieces)
        forms = encoded.dictionary.cast(pa.large_string())
        form_words, words = _words_of(forms, language)
        tagged = None if tags is None else pc.dictionary_encode(tags)
        return cls(
            ids=encoded.indices.to_numpy(),
            spaced=spaced,
            bounds=np.asarray(bounds, np.int64),
            forms=forms,
            form_words=form_words,
            words=words,
            tag_ids=None if tagged is None else tagged.indices.to_numpy().astype(np.uint16),
            tags=None if tagged is None else tagged.dictionary.cast(pa.large_string()),
            version=language.version,
        )

    def spelled_by(self, language: Language) -> "Tokens":
        form_words, words = _words_of(self.forms, language)
        return replace(self, form_words=form_words, words=words, version=language.version)

    @property
    def documents(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def stream(self) -> WordStream:
        # Made here because NumPy asks for huge pages, which fill several times quicker.
        words, tokens = np.empty((2, len(self.ids)), np.int32)
        bounds = _keep_words(self.ids, self.form_words, self.bounds, words, tokens)
        return WordStream(words[: bounds[-1]], tokens[: bounds[-1]], bounds)

    @cached_property
    def form_lengths(self) -> Ints:
        return pc.utf8_length(self.forms).to_numpy().astype(np.int32)

    def select(self, documents: Ints) -> "Tokens":
        tokens, bounds = ranges(self.bounds[documents], self.bounds[documents + 1])
        tag_ids = None if self.tag_ids is None else self.tag_ids[tokens]
        return replace(
            self, ids=self.ids[tokens], spaced=self.spaced[tokens], bounds=bounds, tag_ids=tag_ids
        )

    def document_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.bounds, tokens, side="right") - 1

    def offsets(self, tokens: Ints) -> Ints:
        """The character at which each of these tokens starts in its document."""
        order = np.argsort(tokens, kind="stable")
        ordered = tokens[order].astype(np.int64)
        first = self.bounds[self.document_of(ordered)]
        result = np.empty(len(tokens), np.int64)
        result[order] = _count_characters(ordered, first, self.ids, self.spaced, self.form_lengths)
        return result

    def text(self, starts: Ints, stops: Ints) -> pa.Array:
        """The original text of each range of tokens."""
        tokens, bounds = ranges(starts, stops)
        blanks = pa.array(["", " "], pa.large_string()).take(self.spaced[tokens].view(np.uint8))
        nothing = pa.scalar("", pa.large_string())
        pieces = pc.binary_join_element_wise(self.forms.take(self.ids[tokens]), blanks, nothing)
        return pc.binary_join(pa.LargeListArray.from_arrays(bounds, pieces), nothing)


def has_letter_or_digit(form: str) -> bool:
    return form.isalpha() or not WORD_CATEGORIES.isdisjoint(map(unicodedata.category, form))


def _words_of(forms: pa.Array, language: Language) -> tuple[Ints, pa.Array]:
    """Each form's index among the distinct words, and those words."""
    if len(forms) <= FEW:
        numbers: dict[str, int] = {}
        indices = [
            numbers.setdefault(language.spell(form), len(numbers))
            if language.is_word(form)
            else NOT_A_WORD
            for form in forms.to_pylist()
        ]
        return np.array(indices, np.int32), pa.array(list(numbers), pa.large_string())
    is_plain = pc.or_(pc.utf8_is_alpha(forms), pc.ascii_is_alnum(forms))
    is_word = is_plain.to_numpy(zero_copy_only=False, writable=True)
    is_word[~is_word] = [*map(language.is_word, forms.filter(~is_word).to_pylist())]
    words = pc.dictionary_encode(language.spell_all(forms.filter(is_word)))
    form_words = np.full(len(forms), NOT_A_WORD, np.int32)
    form_words[is_word] = words.indices.to_numpy()
    return form_words, words.dictionary


@kernel
def _keep_words(ids: Ints, form_words: Ints, bounds: Ints, words: Ints, tokens: Ints) -> Ints:
    word_bounds = np.zeros(len(bounds), np.int64)
    kept = 0
    for document in range(len(bounds) - 1):
        for token in range(bounds[document], bounds[document + 1]):
            word = form_words[ids[token]]
            words[kept], tokens[kept] = word, token
            kept += word != NOT_A_WORD
        word_bounds[document + 1] = kept
    return word_bounds


@kernel
def _count_characters(tokens: Ints, first: Ints, ids: Ints, spaced: Bools, lengths: Ints) -> Ints:
    offsets = np.empty(len(tokens), np.int64)
    at = offset = 0
    for i in range(len(tokens)):
        if at <= first[i]:
            at, offset = first[i], 0
        while at < tokens[i]:
            offset += lengths[ids[at]] + spaced[at]
            at += 1
        offsets[i] = offset
    return offsets


@kernel
def _count_words(ids: Ints, bounds: Ints, types: int) -> Ints:
    counts = np.zeros((types, 3), np.int32)  # uses, documents, and the last document seen in
    for document in range(1, len(bounds)):
        for word in ids[bounds[document - 1] : bounds[document]]:
            counts[word, 0] += 1
            counts[word, 1] += counts[word, 2] != document
            counts[word, 2] = document
    return counts
