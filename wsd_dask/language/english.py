"""English, and other languages that put spaces between words."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Bools, Ints, kernel, strings_from_bytes, strings_to_bytes
from wsd_dask.language.spelling import APOSTROPHES, INVISIBLES
from wsd_dask.language.tokens import WORD_CATEGORIES, Tokens

# Function words only: stock lists also hold words that people study, such as "interest".
_STOP_WORDS = """
's a about above across after again against all almost along already also although always am among
an and another any anyone anything are aren't around as at be because been before behind being below
beside besides between beyond both but by can can't cannot could couldn't did didn't do does doesn't
doing don't down during each either else enough etc even ever every everyone everything few for from
further had hadn't has hasn't have haven't having he he'd he'll hence her here hers herself him
himself his how however i i'd i'll i'm i've if in indeed instead into is isn't it its itself just
least less many may me might more moreover most much must my myself neither never nevertheless no
nobody none nor not nothing now of off often on once one only onto or other others otherwise our
ours ourselves out over own per perhaps quite rather s same several shall she she'd she'll should
shouldn't since so some someone something sometimes such than that the their theirs them themselves
then there thereby therefore these they they'd they'll they're they've this those though through
throughout thus to together too toward towards under unless until up upon us very via was wasn't we
we'd we'll we're we've were weren't what whatever when whenever where whereas wherever whether which
while who whoever whom whose why will with within without won't would wouldn't yet you you'd you'll
you're you've your yours yourself yourselves
"""

LETTER, MARK, APOSTROPHE, SPACE, SYMBOL, END = range(6)
_LAST_LETTER = 0x33500  # no letter or digit lies beyond the CJK extensions


class English:
    """A word is a run of letters and digits, in any script, with their combining marks.

    An apostrophe inside a word belongs to it (``don't``), except that ``'s`` is a word of its own,
    so that ``bank's`` is a use of ``bank``. Hyphens and dashes separate words.
    """

    code = "en"
    has_spaces = True
    stop_words = frozenset(_STOP_WORDS.split())

    def tokenize(
        self, texts: pa.Array, pieces: pa.Array | None = None, tags: pa.Array | None = None
    ) -> Tokens:
        # A source's own tokens are set aside, so that every format gives the same counts.
        packed, ends, spaced, bounds = _scan(*strings_to_bytes(texts), _classes())
        return Tokens.of(strings_from_bytes(packed, ends), spaced, bounds)

    def stem(self, words: pa.Array) -> pa.Array:
        import Stemmer

        return pa.array(Stemmer.Stemmer("english", 0).stemWords(words.to_pylist()), words.type)


@cache
def _classes() -> Ints:
    """The class of every code point."""
    by_category = dict.fromkeys(WORD_CATEGORIES, LETTER)
    by_category |= dict.fromkeys(["Mn", "Mc", "Me"], MARK)
    by_category |= dict.fromkeys(["Zs", "Zl", "Zp", "Cc"], SPACE)
    classes = np.full(0x110000, SYMBOL, np.uint8)
    categories = map(unicodedata.category, map(chr, range(_LAST_LETTER)))
    classes[:_LAST_LETTER] = [by_category.get(category, SYMBOL) for category in categories]
    classes[[*map(ord, INVISIBLES)]] = MARK
    classes[[*map(ord, APOSTROPHES)]] = APOSTROPHE
    classes[[0x200B, 0xFEFF]] = SPACE
    return classes


@kernel
def _scan(text: Ints, edges: Ints, classes: Ints) -> tuple[Ints, Ints, Bools, Ints]:
    """Cut UTF-8 documents into tokens: their packed bytes, offsets, blanks and document bounds."""
    size = len(text)
    packed = np.empty(size, np.uint8)
    ends, spaced = np.empty(size + 1, np.int32), np.empty(size, np.bool_)
    bounds = np.zeros(len(edges), np.int64)
    ends[0] = written = count = 0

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

    for document in range(len(edges) - 1):
        at, stop = edges[document], edges[document + 1]
        while at < stop:
            start = at
            kind, at = peek(at, stop)
            if kind == LETTER:
                while True:
                    kind, after = peek(at, stop)
                    if kind > MARK and not (
                        kind == APOSTROPHE
                        and peek(after, stop)[0] == LETTER
                        and not is_lone_s(after, stop)
                    ):
                        break
                    at = after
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
    return packed[:written], ends[: count + 1], spaced[:count], bounds
