"""Languages that put spaces between words."""

import unicodedata
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Ints, kernel, strings_from_bytes, strings_to_bytes
from wsd_dask.errors import WsdError
from wsd_dask.language import Language, lexicon
from wsd_dask.language.hyphenation import join_broken_words
from wsd_dask.language.spelling import APOSTROPHES, HYPHENS, INVISIBLES, normalize, normalize_all
from wsd_dask.language.tokens import WORD_CATEGORIES, Tokens, has_letter_or_digit

LETTER, MARK, APOSTROPHE, HYPHEN, SPACE, SYMBOL, END = range(7)
_LAST_LETTER = 0x33500  # no letter or digit lies beyond the CJK extensions
_DOTLESS_I = ("az", "tr")  # here the small letter of I is ı, and that of İ is i


class SpacedLanguage(Language):
    """A word is a run of letters and digits, in any script, with their combining marks.

    An apostrophe inside a word belongs to it (``don't``), except that ``'s`` and an elided word
    such as ``l'`` are words of their own. Hyphens and dashes separate words, unless they break one
    at the end of a line.
    """

    has_spaces = True

    def __init__(self, code: str, version: int) -> None:
        self.code, self.version = code, version
        self._capitals = {"I": "ı", "İ": "i"} if code in _DOTLESS_I else {}

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return frozenset(map(self.spell, lexicon.stop_words(self.code)))

    def tokenize(
        self, texts: pa.Array, pieces: pa.Array | None = None, tags: pa.Array | None = None
    ) -> Tokens:
        # A source's own tokens are set aside, so that every format gives the same counts.
        packed, ends, spaced, bounds, breaks = _scan(
            *strings_to_bytes(texts), self._classes, self._elisions
        )
        tokens = Tokens.of(self, strings_from_bytes(packed, ends), spaced, bounds)
        if len(breaks) and self.version > 1:
            return join_broken_words(tokens, breaks, self)
        return tokens

    def is_word(self, form: str) -> bool:
        return has_letter_or_digit(form)

    def spell(self, word: str) -> str:
        for capital, small in self._capitals.items():
            word = word.replace(capital, small)
        return normalize(word)

    def spell_all(self, words: pa.Array) -> pa.Array:
        for capital, small in self._capitals.items():
            words = pc.replace_substring(words, capital, small)
        return normalize_all(words)

    def stem(self, words: pa.Array) -> pa.Array:
        if (stemmer := lexicon.stemmer(self.code)) is None:
            raise WsdError(f"There is no stemmer for the language '{self.code}'. Leave out --stem.")
        return pa.array(stemmer.stemWords(words.to_pylist()), words.type)

    @cached_property
    def _classes(self) -> Ints:
        classes = _common_classes().copy()
        if self.code == "ca":
            classes[ord("·")] = MARK  # col·lecció
        return classes

    @cached_property
    def _elisions(self) -> Ints:
        """The letters of each elided word as one number, which the scanner can compare."""
        letters = [word.rstrip("'").encode() for word in lexicon.elisions(self.code)]
        return np.array([int.from_bytes(each) for each in letters if len(each) < 8], np.int64)


@cache
def _common_classes() -> Ints:
    """The class of every code point."""
    by_category = dict.fromkeys(WORD_CATEGORIES, LETTER)
    by_category |= dict.fromkeys(["Mn", "Mc", "Me"], MARK)
    by_category |= dict.fromkeys(["Zs", "Zl", "Zp", "Cc"], SPACE)
    classes = np.full(0x110000, SYMBOL, np.uint8)
    categories = map(unicodedata.category, map(chr, range(_LAST_LETTER)))
    classes[:_LAST_LETTER] = [by_category.get(category, SYMBOL) for category in categories]
    classes[[*map(ord, INVISIBLES)]] = MARK
    classes[[*map(ord, APOSTROPHES)]] = APOSTROPHE
    classes[[*map(ord, HYPHENS)]] = HYPHEN
    classes[[0x200B, 0xFEFF]] = SPACE
    return classes


@kernel
def _scan(
    text: Ints, edges: Ints, classes: Ints, elisions: Ints
) -> tuple[Ints, Ints, Bools, Ints, Ints]:
    """Cut UTF-8 documents into tokens: their packed bytes, offsets, blanks and document bounds.

    Last come the words that end in a hyphen and a line break, and so may be broken.
    """
    size = len(text)
    packed = np.empty(size, np.uint8)
    ends, spaced = np.empty(size + 1, np.int32), np.empty(size, np.bool_)
    bounds = np.zeros(len(edges), np.int64)
    breaks = np.empty(size // 3 + 1, np.int64)
    ends[0] = written = count = broken = 0

    def peek(at: int, stop: int) -> tuple[Any, int]:
        """The class of the character at a byte, and the byte after it."""
        if at >= stop:
            return END, at
        lead = np.int64(text[at])
        if lead < 0x80:
            return np.int64(classes[lead]), at + 1
        width = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
        point: Any = lead & (0x7F >> width)
        for i in range(1, width):
            point = point << 6 | text[at + i] & 0x3F
        return np.int64(classes[min(point, 0x10FFFF)]), at + width

    def is_lone_s(at: int, stop: int) -> bool:
        return at < stop and text[at] | 0x20 == ord("s") and peek(at + 1, stop)[0] > MARK

    def is_elided(start: int, stop: int) -> bool:
        letters: Any = 0
        for byte in range(start, min(stop, start + 8)):
            letters = letters << 8 | text[byte] | 0x20
        return letters in elisions

    def continues_on_next_line(at: int, stop: int) -> bool:
        lines = 0
        while peek(at, stop)[0] == SPACE:
            lines += text[at] == ord("\n")
            at = peek(at, stop)[1]
        return lines == 1 and peek(at, stop)[0] == LETTER

    for document in range(len(edges) - 1):
        at, stop = edges[document], edges[document + 1]
        while at < stop:
            start = at
            kind, at = peek(at, stop)
            if kind == LETTER:
                while True:
                    while at < stop and ord("a") <= text[np.uint64(at)] <= ord("z"):
                        at += 1  # most letters need no look-up
                    kind, after = peek(at, stop)
                    if kind > MARK:
                        if kind != APOSTROPHE or is_lone_s(after, stop):
                            break
                        if len(elisions) and is_elided(start, at):
                            at = after
                            break
                        if peek(after, stop)[0] != LETTER:
                            break
                    at = after
                is_soft = text[at - 1] == 0xAD and text[at - 2] == 0xC2
                if (kind == HYPHEN or is_soft) and continues_on_next_line(
                    after if kind == HYPHEN else at, stop
                ):
                    breaks[broken] = count
                    broken += 1
            elif kind == APOSTROPHE and is_lone_s(at, stop):
                at += 1
            elif kind == SPACE:
                while peek(at, stop)[0] == SPACE:
                    at = peek(at, stop)[1]
            for byte in range(start, at):
                packed[np.uint64(written)] = text[np.uint64(byte)]
                written += 1
            spaced[count] = at < stop and text[at] == ord(" ")
            at += spaced[count]
            count += 1
            ends[count] = written
        bounds[document + 1] = count
    return packed[:written], ends[: count + 1], spaced[:count], bounds, breaks[:broken]
