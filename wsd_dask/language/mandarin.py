"""Mandarin: words and parts of speech from jieba, or from a source that is already segmented."""

import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import rjieba

from wsd_dask.arrays import Ints, bounds_of, strings_from_bytes, strings_to_bytes
from wsd_dask.errors import WsdError
from wsd_dask.language.scripts import code_points, simplified_texts, traditional
from wsd_dask.language.tokens import Tokens

# Particles, pronouns, prepositions, conjunctions and the commonest adverbs.
_STOP_WORDS = """
的 地 得 了 着 过 之 所 等 吗 呢 吧 啊 呀 嘛 啦 么 我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们
自己 这 那 哪 此 其 该 各 每 某 这个 那个 这些 那些 这样 那样 这种 这里 那里 这么 那么 其中 其他
什么 怎么 怎样 如何 谁 一 一个 一些 一种 个 些 是 有 没有 在 于 从 自 向 往 对 对于 关于 把 被 让 给
为 为了 以 由 由于 按 按照 根据 通过 比 跟 同 与 和 及 以及 或 或者 而 而且 并 并且 但 但是 可是
不过 因 因为 因此 所以 如果 虽然 即使 只要 只有 不仅 则 即 就 才 都 也 还 又 再 更 最 很 太 不 没 未
然而 已 已经 曾 将 正 正在 只 却 便 要 会 能 可 可以 上 下 中 里 内 后 前 时 来 去 到
"""
_UNTAGGED = "x"
_SEPARATOR = "\0"


class Mandarin:
    """The segmenter reads a simplified, half-width copy of the text; tokens keep the original."""

    code = "zh"
    has_spaces = False

    def __init__(self, user_dictionary: Sequence[str] = ()) -> None:
        segmenter = rjieba.Jieba() if user_dictionary else rjieba
        for entry in user_dictionary:
            segmenter.add_word(*_parse_entry(entry))
        self._tag = segmenter.tag

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return frozenset(
            [*_STOP_WORDS.split(), *traditional(_STOP_WORDS).split(), "著", "裡", "為"]
        )

    def tokenize(
        self, texts: pa.Array, pieces: pa.Array | None = None, tags: pa.Array | None = None
    ) -> Tokens:
        if pieces is None:
            return _cut(texts, *self._segment(texts.to_pylist()))
        if pieces.null_count or (tags is not None and tags.null_count):
            pieces, tags = self._fill_in(texts, pieces, tags)
        lengths = pc.utf8_length(pieces.flatten()).to_numpy()
        return _cut(texts, bounds_of(lengths), None if tags is None else tags.flatten())

    def stem(self, words: pa.Array) -> pa.Array:
        return words

    def _segment(self, texts: Sequence[str]) -> tuple[Ints, pa.Array]:
        """The characters at which the texts, end to end, are cut, and the tag of each piece."""
        # Two strings for each text are the cheapest way out of the segmenter's tuples.
        words, tags = [""], []
        for text in filter(None, simplified_texts(texts, _stand_ins())):
            pairs = self._tag(text)
            words.append(_SEPARATOR.join(map(itemgetter(0), pairs)))
            tags.append(_SEPARATOR.join(map(itemgetter(1), pairs)))
        separators = np.flatnonzero(code_points(_SEPARATOR.join([*words, ""])) == ord(_SEPARATOR))
        flat = pc.split_pattern(pa.array(tags, pa.large_string()), _SEPARATOR).flatten()
        return separators - np.arange(len(separators)), flat.dictionary_encode()

    def _fill_in(
        self, texts: pa.Array, pieces: pa.Array, tags: pa.Array | None
    ) -> tuple[pa.Array, pa.Array]:
        """Pieces and tags for every document of a batch in which only some bring their own."""
        cut, tagged = pieces.to_pylist(), [None] * len(texts) if tags is None else tags.to_pylist()
        for i, text in enumerate(texts.to_pylist()):
            if cut[i] is None:
                cuts, own = self._segment([text])
                cut[i], tagged[i] = [text[a:b] for a, b in pairwise(cuts)], own.to_pylist()
            tagged[i] = tagged[i] or [_UNTAGGED] * len(cut[i])
        strings = pa.list_(pa.string())
        return pa.array(cut, strings), pa.array(tagged, strings)


def _parse_entry(entry: str) -> tuple[str, int | None, str]:
    word, *rest = entry.split()
    frequency = int(rest.pop(0)) if rest and rest[0].isdecimal() else None
    if len(rest) > 1 or (rest and not rest[0].isascii()) or (frequency or 0) >= 2**32:
        raise WsdError(
            f"Cannot read '{entry}' in the user dictionary. Write one word a line, then its "
            "frequency and its part of speech if you wish, such as: 云计算 5 n"
        )
    return simplified_texts([word], _stand_ins())[0], frequency, rest[0] if rest else "n"


@cache
def _stand_ins() -> Ints:
    """For each code point. The segmenter keeps only ASCII letters and digits together."""
    table = np.arange(0x110000, dtype=np.uint32)
    for point in chain(range(0x80, 0x2000), range(0x3040, 0x3100)):
        if unicodedata.category(chr(point))[0] in "LM":
            table[point] = ord("a")
    table[0xAC00:0xD7A4] = ord("a")  # Hangul
    for point in range(0xFF01, 0xFF5F):
        if (narrow := unicodedata.normalize("NFKC", chr(point))).isalnum() or narrow in "%.":
            table[point] = ord(narrow)
    table[ord(_SEPARATOR)] = ord("\n")
    return table


def _cut(texts: pa.Array, places: Ints, tags: pa.Array | None) -> Tokens:
    """Cut the texts, end to end, at these characters."""
    data, edges = strings_to_bytes(texts)
    characters = np.flatnonzero(np.append(data & 0xC0 != 0x80, True))
    cuts = characters[places]
    strings = strings_from_bytes(data, cuts)

    # Empty pieces go, and so does a blank that follows a token of the same document.
    sizes = np.diff(cuts)
    real = np.flatnonzero(sizes)
    bounds = np.searchsorted(cuts[real], edges)
    is_blank = np.append((sizes[real] == 1) & (data[cuts[real]] == ord(" ")), False)
    is_blank[bounds] = False
    is_blank[1:] &= ~is_blank[:-1]
    kept = np.flatnonzero(~is_blank[:-1])
    return Tokens.of(
        strings.take(real[kept]),
        is_blank[kept + 1],
        np.searchsorted(kept, bounds),
        None if tags is None else tags.take(real[kept]),
    )
