"""The words around an occurrence, as ids in an encoder's vocabulary."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import (
    Columns,
    Floats,
    Ints,
    kernel,
    positions_in,
    strings_from_bytes,
    strings_to_bytes,
)
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.passages import passages
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.spelling import normalize_all
from wsd_dask.language.tokens import NOT_A_WORD, Tokens

if TYPE_CHECKING:
    from wsd_dask.indexing.cooccurrence import Counting
    from wsd_dask.indexing.vocabulary import Vocabulary

UNKNOWN = -1
NO_HOST = -2
BOUNDARY = "\n"  # what lies beyond a line or a document
MARKS = (BOUNDARY, *".,;:?!()-/%$&、。《》")
# Quotation marks say nothing of a sense, but would take the places of a word's nearest neighbours
# and make all its quoted uses alike. They are passed over, unless a vocabulary of 0.1 lists them.
QUOTES = "\"'"
REACH = 2  # tokens on each side that are seen in order, punctuation included
LEAST_FREQUENCY = 3
# A word that is in every document would have no weight, and in a corpus of one all words are.
LEAST_IDF = 0.1

_BLANK = -2
_FEW_WORDS = 200


@dataclass(frozen=True)
class Windows(Columns):
    """One row for each occurrence. Ids are `UNKNOWN` outside the vocabulary and the document."""

    words: Ints  # (n, 2 × width), in text order, without the target
    neighbours: Ints  # (n, 2 × REACH), in text order
    host: Ints  # the longer word that the target is a part of, or `NO_HOST`
    passage: Ints  # a number that occurrences share when they are in one passage

    def informants(self) -> Ints:
        """The ids of the window and of the host word."""
        return np.column_stack([self.words, self.host])


@dataclass(frozen=True)
class WindowVocabulary:
    """The words that windows have ids for: content words, then stop words, then punctuation."""

    words: pa.Array
    frequency: Ints  # of each content word, falling
    idf: Floats
    width: int
    conflation: Conflation

    @classmethod
    def of(cls, corpus: "Vocabulary", counting: "Counting", size: int | None) -> Self:
        """Of that many of the commonest content words, or of all."""
        content = corpus.commonest(size, counting.stop_words)
        words = content["word"].combine_chunks()
        rest = corpus.conflation.apply(pa.array([*counting.stop_words, *MARKS], words.type))
        idf = np.maximum(corpus.idf(content["document_frequency"].to_numpy()), LEAST_IDF)
        return cls(
            pc.unique(pa.concat_arrays([words, rest])),
            content["frequency"].to_numpy(),
            idf.astype(np.float32),
            counting.window,
            corpus.conflation,
        )

    def without_rare(self) -> Self:
        """Without words under `LEAST_FREQUENCY`, which may be someone's name, number or password.

        Tables need a row, so if no word is left, one stays under a spelling that nothing matches.
        """
        count = int(np.count_nonzero(self.frequency >= LEAST_FREQUENCY))
        content = self.words[:count] if count else pa.array([" "], self.words.type)
        words = pa.concat_arrays([content, self.words[self.content_words :]])
        kept = slice(len(content))
        return replace(self, words=words, frequency=self.frequency[kept], idf=self.idf[kept])

    def to_arrays(self) -> dict[str, np.ndarray]:
        utf8, offsets = strings_to_bytes(self.words)
        stem_language = (self.conflation.stem_language or "").encode()
        return {
            "vocabulary_utf8": utf8,
            "vocabulary_offsets": offsets,
            "frequency": self.frequency,
            "idf": self.idf,
            "width": np.array([self.width]),
            "stem_language": np.frombuffer(stem_language, np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(
            strings_from_bytes(arrays["vocabulary_utf8"], arrays["vocabulary_offsets"]),
            arrays["frequency"],
            arrays["idf"],
            int(arrays["width"][0]),
            Conflation(arrays["stem_language"].tobytes().decode() or None),
        )

    @property
    def content_words(self) -> int:
        return len(self.frequency)

    @property
    def window_bytes(self) -> int:
        """The size of a row of `Windows`."""
        return 8 * (self.width + REACH + 2)

    @cached_property
    def content_total(self) -> int:
        return int(self.frequency.sum())

    def cutter(self, tokens: Tokens, first_document: int = 0) -> "WindowCutter":
        is_mark = tokens.form_words == NOT_A_WORD
        words = self.conflation.apply(tokens.words)
        marks = _spell_marks(tokens.forms.filter(is_mark))
        word_ids, mark_ids = np.split(self._ids_of(pa.concat_arrays([words, marks])), [len(words)])
        form_ids = np.append(word_ids, np.int32(UNKNOWN))[tokens.form_words]
        is_blank = pc.equal(marks, "").to_numpy(zero_copy_only=False)
        is_quote = (positions_in(marks, pa.array(list(QUOTES))) >= 0) & (mark_ids == UNKNOWN)
        form_ids[is_mark] = np.where(is_blank | is_quote, _BLANK, mark_ids)
        return WindowCutter(tokens, first_document, word_ids, form_ids, self._boundary, self.width)

    def _ids_of(self, words: pa.Array) -> Ints:
        # Arrow hashes the whole vocabulary at each call, which would swamp tagging one sentence.
        if len(words) > _FEW_WORDS:
            return positions_in(words, self.words)
        return np.array([self._id_of.get(word, UNKNOWN) for word in words.to_pylist()], np.int32)

    @cached_property
    def _id_of(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words.to_pylist())}

    @cached_property
    def _boundary(self) -> int:
        return int(pc.index(self.words, BOUNDARY).as_py())


def _spell_marks(forms: pa.Array) -> pa.Array:
    """Normalized punctuation. White space is `BOUNDARY` if it ends a line, or else empty."""
    stripped = pc.utf8_trim_whitespace(normalize_all(forms))
    for variants, plain in (("[“”„«»「」`]", '"'), ("[‘]", "'"), (r"\p{Pd}", "-")):
        stripped = pc.replace_substring_regex(stripped, variants, plain)
    return pc.if_else(pc.match_substring(forms, "\n"), pa.scalar(BOUNDARY, forms.type), stripped)


@dataclass(frozen=True)
class WindowCutter:
    """One `Tokens` in the ids of one `WindowVocabulary`."""

    tokens: Tokens
    first_document: int
    word_ids: Ints
    form_ids: Ints
    boundary: int
    width: int

    def cut(self, found: Occurrences) -> Windows:
        tokens, stream = self.tokens, self.tokens.stream
        limits = stream.bounds[found.document], stream.bounds[found.document + 1]
        words = _cut_words(
            stream.ids, stream.tokens, self.word_ids, found.first, found.stop, *limits, self.width
        )
        limits = tokens.bounds[found.document], tokens.bounds[found.document + 1]
        neighbours = _cut_neighbours(
            tokens.ids, self.form_ids, found.first, found.stop, *limits, self.boundary
        )
        form = tokens.ids[found.first]
        is_part = tokens.form_lengths[form] > found.end - found.start
        host = np.where(is_part, np.maximum(self.form_ids[form], UNKNOWN), NO_HOST)
        host[~is_part & (found.inset > 0)] = UNKNOWN  # it straddles two words
        passage = passages(tokens, found, self.first_document)
        return Windows(words, neighbours, host, passage)

    def symbols(self) -> Ints:
        """Every token's id, blanks left out, with a boundary before and after each document."""
        ids = np.insert(self.form_ids[self.tokens.ids], self.tokens.bounds, self.boundary)
        return ids[ids != _BLANK]


@kernel
def _cut_words(
    ids: Ints,
    tokens: Ints,
    known: Ints,
    first: Ints,
    stop: Ints,
    starts: Ints,
    stops: Ints,
    width: int,
) -> Ints:
    words = np.full((len(first), 2 * width), UNKNOWN, np.int32)
    for row in range(len(first)):
        start, end = starts[row], stops[row]
        before = after = start + np.searchsorted(tokens[start:end], first[row])
        while after < end and tokens[after] < stop[row]:
            after += 1
        for at in range(max(before - width, start), before):
            words[row, width + at - before] = known[ids[at]]
        for at in range(after, min(after + width, end)):
            words[row, width + at - after] = known[ids[at]]
    return words


@kernel
def _cut_neighbours(
    ids: Ints, known: Ints, first: Ints, stop: Ints, starts: Ints, stops: Ints, boundary: int
) -> Ints:
    neighbours = np.full((len(first), 2 * REACH), boundary, np.int32)
    for row in range(len(first)):
        for step, slot, at in ((-1, REACH - 1, first[row] - 1), (1, REACH, stop[row] + 0)):
            while 0 <= slot < 2 * REACH and starts[row] <= at < stops[row]:
                symbol = known[ids[at]]
                if symbol == boundary:
                    break
                if symbol != _BLANK:
                    neighbours[row, slot] = symbol
                    slot += step
                at += step
    return neighbours
