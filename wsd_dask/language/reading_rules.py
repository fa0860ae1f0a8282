"""Readings that follow from a rule, whatever a model thinks: neutral tones, names and script."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from wsd_dask.arrays import Bools, Ints
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.pinyin import (
    ACROSS,
    INSIDE,
    NO_READING,
    SOURCES,
    WORD,
    Dictionary,
    Votes,
    installed_dictionary,
)
from wsd_dask.language.scripts import simplified, text_of
from wsd_dask.language.segmented import TAG_KEYS, Segmented

NO_RULE, NAME, KNOWN_WORD, NEUTRAL, SURNAME, SCRIPT = range(6)
RULE_NAMES = (
    "no rule",
    "it starts a person's name",
    "the dictionaries give this word one reading",
    "CC-CEDICT has a neutral tone",
    "it is a surname",
    "its traditional form has one reading",
)
CEDICT = SOURCES.index("CC-CEDICT")


def _readings(listed: str) -> dict[str, str]:
    return {each[0]: each[1:] for each in listed.split()}


# Surnames that are read otherwise than their character mostly is.
SURNAMES = _readings("""
单shan4 仇qiu2 区ou1 曾zeng1 查zha1 解xie4 朴piao2 任ren2 华hua4 盖ge3 缪miao4 乐yue4 纪ji3 燕yan1
宁ning4 翟zhai2 覃qin2 种chong2 繁po2 折she2 员yun4 句gou1 召shao4 都du1 重chong2 过guo1 那na1
应ying1 曲qu1 隗wei3 阚kan4 谌chen2 郇huan2 蔚yu4 莘shen1 相xiang1 占zhan1 要yao1 行xing2 哈ha3
柏bai3 薄bo2 卜bu3 葛ge3 俞yu2 冯feng2 沈shen3 贾jia3 肖xiao1 牟mou2 黑he4 秘bi4 洗xian3 能nai4
""")
# These are common words or rare surnames, so only 姓 or a word like 先生 marks them as surnames.
_DOUBTFUL = set("区任种繁折员句召都重过那应相占要行哈黑秘洗能")
_TOO_COMMON = set("种都重过那要行能相应黑洗句员")  # and for these, only 姓
_ADDRESSES = "先生 女士 小姐 太太 夫人 阿姨 叔叔 伯伯 大爷 大妈 大娘 大哥 大姐 爷爷 奶奶 师傅 某 氏"
_TITLES = """
老师 同学 同志 教授 博士 医生 大夫 护士 律师 警官 法官 教练 导演 老板 经理 总经理 董事长 主任 主席
书记 秘书 校长 院长 局长 处长 科长 厂长 队长 班长 部长 省长 市长 县长 镇长 村长 所长 行长 团长
连长 司令 将军 总理 总统 委员 院士 会计 工程师 老汉 姑娘 公子 掌柜
"""

# Traditional characters that have one reading, though their simplified form has several.
_TRADITIONAL = _readings("""
幹gan4 榦gan4 乾gan1 髮fa4 發fa1 隻zhi1 鬥dou4 臟zang4 髒zang1 捨she3 係xi4 彆bie4 嚥yan4 噹dang1
桿gan3 樸pu3 籲yu4 縴qian4 纖xian1 蔔bo5 闢pi4 麴qu1 麯qu1 癥zheng1 採cai3 佔zhan4 鬨hong4 摺zhe2
彿fu2 沖chong1 颱tai2 臺tai2 檯tai2 蔘shen1 醃yan1 餬hu2 濛meng2 櫃gui4 據ju4 併bing4 並bing4
""")
_ONE_READING = re.compile(f"[{''.join(_TRADITIONAL)}]")

# CC-CEDICT has some 120 words with two meanings, one with a neutral tone and one without, and does
# not say which is usual. In these it is the neutral one.
_MOSTLY_NEUTRAL = """
东西 出息 告诉 呼噜 小子 德性 捣腾 提子 摆设 故事 本事 生意 盘缠 管子 脊梁 花儿 猴儿 营生 贩子 金子
门道 丧气 份子 便宜 准头 单子 大夫 大方 妻子 孙子 工夫 差事 得罪 扑棱 支吾 滑溜 照应 狮子 结实 行头
裁缝 铺盖 吧唧 灌肠
"""
_USUAL_FIRST = {"大夫": "dai4"}  # where that meaning changes the first syllable too

_PLACE_ENDINGS = tuple(map(ord, "省市县区镇乡州"))


class Rulings(NamedTuple):
    """For each character of a text."""

    rule: Ints
    syllable: Ints


@dataclass(frozen=True)
class ReadingRules:
    """``overruled`` has the words that a model's labels read otherwise than CC-CEDICT does.

    Neutral tones hold for the characters that a model decides only if ``neutral_wins``.
    """

    overruled: Sequence[str] = ()
    neutral_wins: bool = False

    def __reduce__(self) -> tuple[type["ReadingRules"], tuple[Sequence[str], bool]]:
        """The tables are made again from the dictionary that is installed."""
        return ReadingRules, (self.overruled, self.neutral_wins)

    def apply(self, text: Segmented, votes: Votes) -> Rulings:
        rulings = np.zeros((2, len(text.characters)), np.int64)
        words = text.written, text.characters, text.word_starts, text.tags, *self._tags
        voted = votes.syllable, votes.fit, votes.start, votes.stop, votes.phrase
        arguments = *words, *voted, *self._tables, rulings
        _rule(*arguments)
        for match in _BY_TITLE.finditer(text_of(text.characters)):
            if _is_surname(match, text):
                at = match.start(match.lastindex or 0)
                rulings[:, at] = SURNAME, installed_dictionary().numbers[SURNAMES[match.string[at]]]
        return Rulings(rulings[0], rulings[1])

    @cached_property
    def _tags(self) -> tuple[np.uint64, np.uint64]:
        return np.uint64(TAG_KEYS["nr"]), np.uint64(TAG_KEYS["ns"])

    @cached_property
    def _tables(self) -> tuple[Ints, Ints, Ints, Bools, Ints, Bools, Ints]:
        dictionary = installed_dictionary()
        likely = {name: reading for name, reading in SURNAMES.items() if name not in _DOUBTFUL}
        toneless: dict[str, int] = {}
        letters = [toneless.setdefault(each[:-1], len(toneless)) for each in dictionary.syllables]
        return (
            _by_code_point(likely, dictionary),
            _by_code_point(_TRADITIONAL, dictionary),
            np.array(letters),
            np.array([syllable.endswith("5") for syllable in dictionary.syllables]),
            _certain_syllables(set(self.overruled)),
            dictionary.sources[CEDICT].has_alternatives,
            dictionary.sources[CEDICT].bounds,
        )


def traditional_readings(written: str) -> Iterator[tuple[int, str]]:
    """The places of traditional characters that have one reading, each with that reading."""
    return ((match.start(), _TRADITIONAL[match[0]]) for match in _ONE_READING.finditer(written))


def readings_by_rule(character: str) -> set[str]:
    """Those that a simplified character may get from the lists here."""
    return _readings_by_rule().get(character, set())


@cache
def _readings_by_rule() -> dict[str, set[str]]:
    forms = simplified(" ".join(_TRADITIONAL)).split()
    neutral = [(word[-1], reading) for word, reading in _usual_neutral_tones().items()]
    found: dict[str, set[str]] = {}
    pairs = *SURNAMES.items(), *zip(forms, _TRADITIONAL.values(), strict=True), *neutral
    for character, reading in pairs:
        found.setdefault(character, set()).add(reading)
    return found


def _usual_neutral_tones() -> dict[str, str]:
    """Each word of `_MOSTLY_NEUTRAL`, with its last syllable."""
    dictionary = installed_dictionary()
    source = dictionary.sources[CEDICT]
    words = [word for word in _MOSTLY_NEUTRAL.split() if word in source.numbers]
    last = source.readings[[source.bounds[source.numbers[word] + 1] - 1 for word in words]]
    pairs = zip(words, last, strict=True)
    return {word: f"{dictionary.syllables[number][:-1]}5" for word, number in pairs}


def _by_code_point(readings: dict[str, str], dictionary: Dictionary) -> Ints:
    table = np.full(0x110000, NO_READING, np.uint16)
    table[[*map(ord, readings)]] = [dictionary.numbers[each] for each in readings.values()]
    return table


def _certain_syllables(overruled: set[str]) -> Ints:
    """CC-CEDICT's `PhraseList.readings`, without those that are in doubt."""
    dictionary = installed_dictionary()
    source = dictionary.sources[CEDICT]
    certain = source.readings * ~source.has_alternatives
    for word, syllable in _usual_neutral_tones().items():
        certain[source.bounds[source.numbers[word] + 1] - 1] = dictionary.numbers[syllable]
    for word, syllable in _USUAL_FIRST.items():
        certain[source.bounds[source.numbers[word]]] = dictionary.numbers[syllable]
    for number in (source.numbers[word] for word in overruled if word in source.numbers):
        certain[source.bounds[number] : source.bounds[number + 1]] = NO_READING
    return certain


@optional_kernel
def _rule(
    written: Ints,
    characters: Ints,
    word_starts: Ints,
    tags: Ints,
    person: np.uint64,
    place: np.uint64,
    voted: Ints,
    fits: Ints,
    starts: Ints,
    stops: Ints,
    phrases: Ints,
    surnames: Ints,
    traditional: Ints,
    letters: Ints,
    is_neutral: Bools,
    certain: Ints,
    has_alternatives: Bools,
    phrase_bounds: Ints,
    rulings: Ints,
) -> None:
    for word in range(len(tags)):
        start, stop = word_starts[word], word_starts[word + 1]
        is_place = tags[word] == place or characters[stop - 1] in _PLACE_ENDINGS
        is_name = tags[word] == person and 2 <= stop - start <= 3
        for at in range(start, stop):
            rule, syllable, listed, entry = NO_RULE, NO_READING, NO_READING, 0
            trusted = 0 if fits[0, at] > ACROSS else CEDICT
            fit = fits[CEDICT, at]
            if fit in (WORD, INSIDE):
                entry = phrase_bounds[phrases[CEDICT, at]] + at - starts[CEDICT, at]
                # 衣服 is itself in 旧衣服 and 衣服架. 东西 is not in 东西部, nor 生意 in 发生意外.
                opens = starts[CEDICT, at] == start and not has_alternatives[entry]
                if stops[CEDICT, at] == stop or opens:
                    listed = int(certain[entry])
            is_agreed = listed == voted[trusted, at] and (trusted != CEDICT or is_place)
            is_lighter = is_neutral[listed] and letters[listed] == letters[voted[trusted, at]]
            if is_lighter or (listed and fit == WORD and has_alternatives[entry]):
                rule, syllable = NEUTRAL, listed
            elif written[at] != characters[at] and traditional[written[at]]:
                rule, syllable = SCRIPT, int(traditional[written[at]])
            elif fit == WORD and is_agreed:
                rule, syllable = KNOWN_WORD, listed
            elif (
                is_name and at == start and surnames[characters[at]] and fits[trusted, at] <= ACROSS
            ):
                rule, syllable = NAME, int(surnames[characters[at]])
            rulings[0, at], rulings[1, at] = rule, syllable


def _either(words: str) -> str:
    return "|".join(words.split())


def _one_of(leaving_out: set[str]) -> str:
    return f"([{''.join(name for name in SURNAMES if name not in leaving_out)}])"


_BY_TITLE = re.compile(
    f"姓{_one_of(set())}|{_one_of(_TOO_COMMON)}(?:{_either(_ADDRESSES)})"
    f"|{_one_of(_DOUBTFUL)}(?:{_either(_TITLES)})"
)


def _is_surname(match: re.Match[str], text: Segmented) -> bool:
    """Not so in 百姓乐, 简单老师 or 姓单位, where a word crosses the match's edge."""
    start, stop = match.span()
    texts = np.searchsorted(text.bounds, [start, stop - 1], side="right")
    first, last = np.searchsorted(text.word_starts, [start, stop])
    if texts[0] != texts[1] or text.word_starts[last] != stop:
        return False
    if text.word_starts[first] == start:
        return True
    # The segmenter often glues an unknown surname to its neighbour: 他叫/单老师, 我姓/朴.
    before = match.string[text.word_starts[first - 1] : start + 1]
    return not installed_dictionary().has_phrase(before)
