"""Traditional and simplified characters, and text as an array of code points."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Ints, bounds_of

PASSAGE_LENGTH = 50_000  # the segmenter and OpenCC take some 100 bytes a character
_TELLING_LENGTH = 500  # enough characters to tell a text's script
_CLAUSE_END = re.compile("[\n。！？，；、,;!?] *(?=[^ ])")

_RADICAL = re.compile("[\u2e80-\u2fd5]")
# NFKC covers the Kangxi radicals. These are the other forms that are also characters.
_RADICAL_FORMS = dict(
    zip(
        "⺁⺇⺊⺎⺐⺒⺓⺛⺜⺝⺞⺠⺧⺩⺮⺯⺶⺼⺽⻁⻃⻄⻅⻆⻇⻉⻊⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲",
        "厂几卜兀尢巳幺旡日月歺民牛王竹糸羊肉臼虎覀西见角角贝足车長长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀",
        strict=True,
    )
)
# A verb before 著 decides first (随著作品), and then the words in which it is zhu4.
_ZHU = re.compile(
    "(?P<zhu>(?<![随有带看拿写接跟朝沿顺靠凭借对向含藏味])著(?:[作称述录者]|有|书立说)"
    "|(?<![随写叫喊念])著名|[名巨原专论显昭卓土编译撰遗拙]著|见微知著)|著"
)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def text_of(points: Ints) -> str:
    return str(points.astype(np.uint32, copy=False).data, "utf-32-le")


def without_radicals(text: str) -> str:
    """With each radical replaced by the character that it looks like. PDF files mix them up."""
    return _RADICAL.sub(lambda match: _character_of(match[0]), text)


def _character_of(radical: str) -> str:
    return _RADICAL_FORMS.get(radical) or unicodedata.normalize("NFKC", radical)


def simplified(text: str) -> str:
    """The text in simplified characters, one for each of the original."""
    text = without_radicals(text)
    plain = converted(text)
    if "著" not in text or _is_simplified(text):
        return plain
    return with_particles(plain if "着" in text else plain.replace("着", "著"))


def simplified_texts(texts: Sequence[str]) -> list[str]:
    return [*map(simplified, texts)]


def with_particles(text: str) -> str:
    """Taiwan writes 著 both for zhu4, as the mainland does, and for the mainland's 着."""
    return _ZHU.sub(lambda match: match["zhu"] or "着", text)


def converted(text: str) -> str:
    """What OpenCC alone makes of a text."""
    if not _changed_by("t2s").search(text):
        return text
    plain = _convert("t2s", text)
    if plain == text or _changes(text, plain) <= _changes(text, traditional(text)):
        return plain
    # Taiwan's table knows more variants, but it would damage simplified text.
    return _convert("tw2s", text)


def _is_simplified(text: str) -> bool:
    start = text[:_TELLING_LENGTH]
    return len(_changed_by("s2t").findall(start)) > len(_changed_by("t2s").findall(start))


@cache
def _changed_by(table: str) -> re.Pattern[str]:
    """Matches one character. Those beyond the common blocks are rare enough to be assumed so."""
    common = np.arange(0x3400, 0xA000)
    changed = common[code_points(_convert(table, " ".join(text_of(common)))[::2]) != common]
    return re.compile(f"[{text_of(changed)}\U00020000-\U0010ffff]")


def simplified_word(word: str) -> str:
    return _convert("t2s", without_radicals(word))


def simplified_words(words: pa.Array) -> pa.Array:
    """Each word by itself, so that its spelling does not depend on the others."""
    text = "\n".join(words.to_pylist())
    plain = simplified_word(text)
    starts = bounds_of(pc.utf8_length(words).to_numpy() + 1)
    changes = np.flatnonzero(code_points(text) != code_points(plain))
    is_changed = np.diff(np.searchsorted(changes, starts)) > 0
    changed = [plain[starts[i] : starts[i + 1] - 1] for i in np.flatnonzero(is_changed)]
    return pc.replace_with_mask(words, is_changed, pa.array(changed, words.type))


def traditional(text: str) -> str:
    return _convert("s2t", text)


def passages_of(text: str) -> Iterator[str]:
    """A long text in pieces that end where a clause does, which no word or phrase runs across."""
    start = 0
    while len(text) - start > PASSAGE_LENGTH:
        limit = start + 4 * PASSAGE_LENGTH
        end = _CLAUSE_END.search(text, start + PASSAGE_LENGTH, limit)
        stop = end.end() if end else limit
        yield text[start:stop]
        start = stop
    yield text[start:]


def _changes(before: str, after: str) -> int:
    runs = (slice(at, at + PASSAGE_LENGTH) for at in range(0, len(before), PASSAGE_LENGTH))
    return sum(int((code_points(before[run]) != code_points(after[run])).sum()) for run in runs)


def _convert(table: str, text: str) -> str:
    convert = _converter(table).convert
    result = "".join("\0".join(map(convert, each.split("\0"))) for each in passages_of(text))
    return result if len(result) == len(text) else text


@cache
def _converter(table: str) -> Any:
    import opencc

    return opencc.OpenCC(table)
