"""Mandarin: words and parts of speech from jieba, or from a source that is already segmented."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import rjieba

from wsd_dask.arrays import Bools, Ints, bounds_of, strings_from_bytes, strings_to_bytes
from wsd_dask.errors import WsdError
from wsd_dask.language import Language
from wsd_dask.language.scripts import (
    code_points,
    converted,
    passages_of,
    simplified,
    simplified_word,
    simplified_words,
    traditional,
    with_particles,
    without_radicals,
)
from wsd_dask.language.spelling import normalize, normalize_all
from wsd_dask.language.tokens import Tokens, has_letter_or_digit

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
# Alphabets, kana, Hangul, and full-width letters and digits.
_NEEDS_STAND_IN = re.compile("[\0\x80-\u1fff\u3040-\u30ff\uac00-\ud7a3％．０-９Ａ-Ｚａ-ｚ]+")
_BATCH_CHARACTERS = 500_000


class Mandarin(Language):
    """The segmenter reads a simplified, half-width copy of the text; tokens keep the original.

    Words are spelled in simplified characters, so that 銀行 is counted as 银行.
    """

    code = "zh"
    has_spaces = False

    def __init__(self, user_dictionary: Sequence[str], version: int) -> None:
        self.version = version
        self._simplify = simplified if version > 1 else converted
        segmenter = rjieba.Jieba() if user_dictionary else rjieba
        for word, frequency, tag in map(_parse_entry, user_dictionary):
            segmenter.add_word(self.plain([word])[0], frequency, tag)
        self.tag = segmenter.tag

    def plain(self, texts: Sequence[str]) -> list[str]:
        """What the segmenter, `tag`, is given to read: one character for each of the original."""
        return [self._simplify(_NEEDS_STAND_IN.sub(_stand_ins, text)) for text in texts]

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return frozenset(
            [*_STOP_WORDS.split(), *traditional(_STOP_WORDS).split(), "著", "裡", "為"]
        )

    def tokenize(
        self, texts: pa.Array, pieces: pa.Array | None = None, tags: pa.Array | None = None
    ) -> Tokens:
        if not len(texts):
            return Tokens.of(self, *_cut(texts, *self._segment([])))
        if pieces is None:
            return self._tokenize_raw(texts.to_pylist())
        if pieces.null_count or (tags is not None and tags.null_count):
            pieces, tags = self._fill_in(texts, pieces, tags)
        lengths = pc.utf8_length(pieces.flatten()).to_numpy()
        flat_tags = None if tags is None else tags.flatten()
        return Tokens.of(self, *_cut(texts, bounds_of(lengths), flat_tags))

    def is_word(self, form: str) -> bool:
        return has_letter_or_digit(without_radicals(form) if self.version > 1 else form)

    def spell(self, word: str) -> str:
        return _simplified_spelling(word) if self.version > 1 else normalize(word)

    def spell_all(self, words: pa.Array) -> pa.Array:
        if self.version == 1:
            return normalize_all(words)
        spelled = simplified_words(normalize_all(words))
        has_zhu = pc.match_substring(spelled, "著")
        exact = pa.array(map(self.spell, words.filter(has_zhu).to_pylist()), words.type)
        return pc.replace_with_mask(spelled, has_zhu, exact)

    def stem(self, words: pa.Array) -> pa.Array:
        return words

    def _tokenize_raw(self, texts: list[str]) -> Tokens:
        """A batch of passages at a time, so that a long document takes no more than short ones."""
        batches = []
        opens_document: list[bool] = []
        for batch in self._batches(texts):
            written, plain, is_first = zip(*batch, strict=True)
            column = pa.array(written, pa.large_string())
            pieces, spaced, bounds, tags = _cut(column, *self._segment(plain))
            batches.append((pieces.dictionary_encode(), spaced, bounds, tags))
            opens_document += is_first
        if len(batches) == 1 and all(opens_document):
            return Tokens.of(self, *batches[0])
        all_pieces, all_spaced, all_bounds, all_tags = zip(*batches, strict=True)
        passage_bounds = bounds_of(np.concatenate([*map(np.diff, all_bounds)]))
        return Tokens.of(
            self,
            pa.concat_arrays(all_pieces),
            np.concatenate(all_spaced),
            passage_bounds[[*opens_document, True]],
            pa.concat_arrays(all_tags),
        )

    def _batches(self, texts: list[str]) -> Iterator[list[tuple[str, str, bool]]]:
        """Each passage as written and as `plain`, and whether it is its document's first."""
        batch: list[tuple[str, str, bool]] = []
        size = 0
        for text in texts:
            start = 0
            for passage in passages_of(self.plain([text])[0]):
                if size >= _BATCH_CHARACTERS:
                    yield batch
                    batch, size = [], 0
                batch.append((text[start : start + len(passage)], passage, start == 0))
                start, size = start + len(passage), size + len(passage)
        yield batch

    def _segment(self, plain: Sequence[str]) -> tuple[Ints, pa.Array]:
        """The characters at which the texts, end to end, are cut, and the tag of each piece."""
        # Two strings for each text are the cheapest way out of the segmenter's tuples.
        words, tags = [""], []
        for text in filter(None, plain):
            pairs = self.tag(text)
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
                cuts, own = self._segment([*passages_of(self.plain([text])[0])])
                cut[i], tagged[i] = [text[a:b] for a, b in pairwise(cuts)], own.to_pylist()
            tagged[i] = tagged[i] or [_UNTAGGED] * len(cut[i])
        strings = pa.list_(pa.string())
        return pa.array(cut, strings), pa.array(tagged, strings)


@lru_cache(maxsize=1 << 16)
def _simplified_spelling(word: str) -> str:
    spelled = simplified_word(normalize(word))
    # By itself, 著 does not show whether it is the particle.
    return with_particles(spelled) if len(spelled) > 1 else spelled


def _parse_entry(entry: str) -> tuple[str, int | None, str]:
    word, *rest = entry.split()
    frequency = int(rest.pop(0)) if rest and rest[0].isdecimal() else None
    if len(rest) > 1 or (rest and not rest[0].isascii()) or (frequency or 0) >= 2**32:
        raise WsdError(
            f"Cannot read '{entry}' in the user dictionary. Write one word a line, then its "
            "frequency and its part of speech if you wish, such as: 云计算 5 n"
        )
    return word, frequency, rest[0] if rest else "n"


def _stand_ins(match: re.Match[str]) -> str:
    return "".join(map(_stand_in, match[0]))


@cache
def _stand_in(character: str) -> str:
    """The segmenter keeps only ASCII letters and digits together."""
    if character == _SEPARATOR:
        return "\n"
    if character >= "！":
        return unicodedata.normalize("NFKC", character)
    return "a" if unicodedata.category(character)[0] in "LM" else character


def _cut(
    texts: pa.Array, places: Ints, tags: pa.Array | None
) -> tuple[pa.Array, Bools, Ints, pa.Array | None]:
    """Cut the texts, end to end, at these characters: the arguments of `Tokens.of`."""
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
    return (
        strings.take(real[kept]),
        is_blank[kept + 1],
        np.searchsorted(kept, bounds),
        None if tags is None else tags.take(real[kept]),
    )
