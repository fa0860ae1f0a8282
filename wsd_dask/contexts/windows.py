"""The words around an occurrence, as ids in an encoder's vocabulary."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Columns, Floats, Ints, kernel, positions_in, scramble
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.language.conflation import Conflation
from wsd_dask.language.spelling import normalize_all
from wsd_dask.language.tokens import NOT_A_WORD, Tokens

if TYPE_CHECKING:
    from wsd_dask.indexing.cooccurrence import Counting
    from wsd_dask.indexing.vocabulary import Vocabulary

UNKNOWN = -1
NO_HOST = -2
BOUNDARY = "\n"  # what lies beyond a line or a document
MARKS = (BOUNDARY, *".,;:?!()\"'-/%$&、。《》")
REACH = 2  # tokens on each side that are seen in order, punctuation included
# Long documents change their subject, so they are cut into passages of this many tokens.
PASSAGE = 4096

_BLANK = -2
_FEW_WORDS = 200


@dataclass(frozen=True)
class Windows(Columns):
    """One row for each occurrence. Ids are `UNKNOWN` outside the vocabulary and the document."""

    words: Ints  # (n, 2 × width), in text order, without the target
    neighbours: Ints  # (n, 2 × REACH), in text order
    host: Ints  # the longer word that the target is a part of, or `NO_HOST`
    passage: Ints  # a number that occurrences share when they are in one passage
    form: Ints  # which of the target's forms it is

    def informants(self) -> Ints:
        """The ids of the window and of the host word."""
        return np.column_stack([self.words, self.host])


@dataclass(frozen=True)
class Lens:
    """How an encoder sees text. Content words come first in ``vocabulary``; then stop words, and
    then punctuation."""

    vocabulary: pa.Array
    frequency: Ints  # of each content word
    idf: Floats
    width: int
    conflation: Conflation

    @classmethod
    def of(cls, vocabulary: "Vocabulary", counting: "Counting", size: int | None) -> "Lens":
        """On that many of the commonest content words, or on all."""
        content = vocabulary.commonest(size, counting.stop_words)
        words = content["word"].combine_chunks()
        rest = vocabulary.conflation.apply(pa.array([*counting.stop_words, *MARKS], words.type))
        return cls(
            pc.unique(pa.concat_arrays([words, rest])),
            content["frequency"].to_numpy(),
            vocabulary.idf(content["document_frequency"].to_numpy()).astype(np.float32),
            counting.window,
            vocabulary.conflation,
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

    def over(self, tokens: Tokens, first_document: int = 0) -> "View":
        is_mark = tokens.form_words == NOT_A_WORD
        words = self.conflation.apply(tokens.words)
        marks = _spell_marks(tokens.forms.filter(is_mark))
        word_ids, mark_ids = np.split(self._ids_of(pa.concat_arrays([words, marks])), [len(words)])
        form_ids = np.append(word_ids, np.int32(UNKNOWN))[tokens.form_words]
        is_blank = pc.equal(marks, "").to_numpy(zero_copy_only=False)
        form_ids[is_mark] = np.where(is_blank, _BLANK, mark_ids)
        return View(tokens, first_document, word_ids, form_ids, self._boundary, self.width)

    def _ids_of(self, words: pa.Array) -> Ints:
        # Arrow hashes the whole vocabulary at each call, which would swamp tagging one sentence.
        if len(words) > _FEW_WORDS:
            return positions_in(words, self.vocabulary)
        return np.array([self._id_of.get(word, UNKNOWN) for word in words.to_pylist()], np.int32)

    @cached_property
    def _id_of(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary.to_pylist())}

    @cached_property
    def _boundary(self) -> int:
        return int(pc.index(self.vocabulary, BOUNDARY).as_py())


def _spell_marks(forms: pa.Array) -> pa.Array:
    """Normalized punctuation. White space is `BOUNDARY` if it ends a line, or else empty."""
    stripped = pc.utf8_trim_whitespace(normalize_all(forms))
    for variants, plain in (("[“”„«»「」`]", '"'), ("[‘]", "'"), (r"\p{Pd}", "-")):
        stripped = pc.replace_substring_regex(stripped, variants, plain)
    return pc.if_else(pc.match_substring(forms, "\n"), pa.scalar(BOUNDARY, forms.type), stripped)


@dataclass(frozen=True)
class View:
    """One `Tokens` through one `Lens`."""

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
        return Windows(words, neighbours, host, passage, found.form.astype(np.int32))

    def symbols(self) -> Ints:
        """Every token's id, blanks left out, with a boundary before and after each document."""
        ids = np.insert(self.form_ids[self.tokens.ids], self.tokens.bounds, self.boundary)
        return ids[ids != _BLANK]


def passages(tokens: Tokens, found: Occurrences, first_document: int) -> Ints:
    """The same whatever the sharding, since documents are numbered through the corpus."""
    within = (found.first - tokens.bounds[found.document]) // PASSAGE
    return (found.document.astype(np.int64) + first_document) << 20 | within


def lottery(passage: Ints, seed: int) -> Ints:
    """A seeded number in [0, 1) for each passage. Samples take the passages with low numbers."""
    return (scramble(passage, seed) >> np.uint64(11)) / 2**53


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
