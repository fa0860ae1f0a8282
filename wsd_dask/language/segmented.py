"""Segmented Mandarin as a few plain arrays: light enough to make for a single sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from typing import TYPE_CHECKING, cast

import numpy as np

from wsd_dask.arrays import Bools, Ints, bounds_of
from wsd_dask.errors import WsdError
from wsd_dask.language import Language
from wsd_dask.language.lookup import key_of
from wsd_dask.language.scripts import code_points
from wsd_dask.language.spelling import normalize
from wsd_dask.language.tokens import Tokens

if TYPE_CHECKING:
    from wsd_dask.language.mandarin import Mandarin

_BLANK = " "


class _TagKeys(dict[str, int]):
    def __missing__(self, tag: str) -> int:
        self[tag] = key = key_of(tag)
        return key


TAG_KEYS = _TagKeys()
"""The key of each part of speech."""


@dataclass(slots=True)
class Segmented:
    """Texts end to end. Its words are the tokens of `Tokens`, so a blank after one is left out."""

    written: Ints  # (characters,) code points, as in the texts
    characters: Ints  # the same, simplified and normalized
    places: Ints  # where each stands in the texts, blanks counted
    word_starts: Ints  # (words + 1,)
    tags: Ints  # (words,) keys of `TAG_KEYS`; 0 where a source gave none
    word_bounds: Ints  # (texts + 1,) the first word of each text
    bounds: Ints  # and its first character

    @classmethod
    def of_texts(cls, texts: Sequence[str], language: Language) -> "Segmented":
        joined = "".join(texts)
        try:
            written = code_points(joined)
        except UnicodeEncodeError:
            raise WsdError("The text is not valid Unicode. Check its encoding.") from None
        mandarin = cast("Mandarin", language)
        plain = mandarin.plain(texts)
        tags: list[int] = []
        lengths, bounds = [0], [0]
        for text in plain:
            if text:
                own_words, own_tags = zip(*mandarin.tag(text), strict=False)
                lengths += map(len, own_words)
                tags += map(TAG_KEYS.__getitem__, own_tags)
            bounds.append(len(tags))
        characters = _normalized().take(code_points("".join(plain)))
        starts = np.fromiter(accumulate(lengths), np.int64, len(lengths))
        keys, word_bounds = np.array(tags, np.uint64), np.array(bounds)
        places = np.arange(len(written))
        whole = cls(written, characters, places, starts, keys, word_bounds, starts[word_bounds])
        return whole._without_blanks() if _BLANK in joined else whole

    @classmethod
    def of_tokens(cls, tokens: Tokens, language: Language) -> "Segmented":
        texts = tokens.text(tokens.bounds[:-1], tokens.bounds[1:]).to_pylist()
        lengths = tokens.form_lengths[tokens.ids]
        starts = bounds_of(lengths)
        places = np.arange(starts[-1]) + np.repeat(bounds_of(tokens.spaced)[:-1], lengths)
        written = code_points("".join(texts))[places]
        plain = cast("Mandarin", language).plain(texts)
        characters = _normalized().take(code_points("".join(plain))[places])
        tags = np.zeros(len(lengths), np.uint64)
        if tokens.tags is not None:
            keys = [TAG_KEYS[tag] for tag in tokens.tags.to_pylist()]
            tags = np.array(keys, np.uint64)[tokens.tag_ids]
        return cls(written, characters, places, starts, tags, tokens.bounds, starts[tokens.bounds])

    def _without_blanks(self) -> "Segmented":
        lengths = np.diff(self.word_starts)
        is_blank = (lengths == 1) & (self.written[self.word_starts[:-1]] == ord(_BLANK))
        is_blank = np.append(is_blank, False)
        is_blank[self.word_bounds] = False
        is_blank[1:] &= ~is_blank[:-1]
        is_kept = ~is_blank[:-1]
        places = np.flatnonzero(np.repeat(is_kept, lengths))
        starts, word_bounds = bounds_of(lengths[is_kept]), bounds_of(is_kept)[self.word_bounds]
        written, characters = self.written[places], self.characters[places]
        tags = self.tags[is_kept]
        return Segmented(
            written, characters, places, starts, tags, word_bounds, starts[word_bounds]
        )


@cache
def _normalized() -> Ints:
    """For each code point. Outside these blocks `normalize` changes little that Chinese holds."""
    table = np.arange(0x110000, dtype=np.uint32)
    for point in chain(range(0x80), range(0x2000, 0x2200), [0x3000], range(0xF900, 0xFFF0)):
        if len(normal := normalize(chr(point))) == 1:
            table[point] = ord(normal)
    return table


@cache
def letters() -> Bools:
    """For each code point, whether it is a letter, a digit or a Chinese character."""
    table = np.arange(0x110000) >= 0x20000
    table[:0x10000] = np.strings.isalnum(np.arange(0x10000, dtype=np.uint32).view("U1"))
    return table
