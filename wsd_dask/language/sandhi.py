"""From dictionary tones to speech: erhua, neutral tones, 一 and 不, and third tones."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from wsd_dask.language.pinyin import installed_dictionary
from wsd_dask.language.reading_rules import CEDICT
from wsd_dask.language.scripts import text_of
from wsd_dask.language.segmented import TAG_KEYS, Segmented

MERGED = ""
"""The reading of a 儿 that has become the r of the syllable before it."""

# Where 一 counts or names, and does not say how many.
_DIGIT = "[〇零一二三四五六七八九十0-9]"
_CITED_ONE = re.compile(
    f"(?<=[第初])一|(?<={_DIGIT})一|(?<=[周期拜])一(?![个些起样直定般次下点天年])"
    f"|一(?=点?{_DIGIT}|月(?:{_DIGIT}|[份初底]|$)|[号楼级线流审是]|年级|等奖|氧化|季度)"
)
_FINAL_PARTICLE = re.compile(r"(?<=\w)[啊呀哇啦喽咯哟呦哦喔呐哪咧嘞耶](?!\w)")
_NAMES = ("nr", "nrt", "nrfg", "ns", "nz")


class _Speech:
    """One text, whose readings are changed in place. ``fixed`` ones keep their tones."""

    def __init__(
        self,
        text: str,
        starts: list[int],
        tags: list[int],
        readings: list[str | None],
        fixed: Container[int],
    ) -> None:
        self.text, self.readings, self.fixed = text, readings, fixed
        self.words = [*zip(starts, starts[1:], tags, strict=False)]

    def tone(self, at: int) -> str:
        """Empty for anything that is not a syllable."""
        reading = self.readings[at] if 0 <= at < len(self.readings) else None
        return reading[-1] if reading else ""

    def set_tone(self, at: int, tone: str) -> None:
        if (reading := self.readings[at]) and at not in self.fixed:
            self.readings[at] = reading[:-1] + tone

    def change_yi_and_bu(self) -> None:
        """By the dictionary tone of the next syllable, so before anything else is changed."""
        text = self.text
        cited = {match.start() for match in _CITED_ONE.finditer(text)}
        for start, stop, tag in self.words:
            for at in range(start, stop):
                if self.readings[at] not in ("yi1", "bu4") or text[at] not in "一不":
                    continue
                following = "4" if text[at + 1 : at + 2] == "个" else self.tone(at + 1)
                if text[at] == "不":
                    self.set_tone(at, "2" if following == "4" else "4")
                    continue
                # As in 统一, or in a name.
                ends_word = at == stop - 1 and text[at - 1] not in "这那每哪另某"
                is_part = at > start and (
                    _is_name(tag) or (ends_word and _is_word(text[start:stop]))
                )
                if following and not is_part and at not in cited:
                    self.set_tone(at, "2" if following == "4" else "4")

    def lighten(self) -> None:
        text = self.text
        for match in _FINAL_PARTICLE.finditer(text):
            self.set_tone(match.start(), "5")
        for start, stop, tag in self.words:
            word = text[start:stop]
            for at, syllable in _neutral_syllables(word):
                if (self.readings[start + at] or "")[:-1] == syllable[:-1]:
                    self.set_tone(start + at, "5")
            is_classifier = word.endswith("个") and word not in ("整个", "各个", "个个")
            if is_classifier or (word == word[0] * 2 and _is_lightly_doubled(word, tag)):
                self.set_tone(stop - 1, "5")

    def merge_er(self) -> None:
        """儿 is a suffix where the dictionaries say so, or after a noun if they are silent."""
        for (_, _, tag_before), (start, stop, tag) in pairwise([(0, 0, 0), *self.words]):
            for at in range(start, stop):
                if self.text[at] != "儿" or not self.tone(at - 1):
                    continue
                pair = self.text[at - 1 : at + 1]
                is_suffix = self.tone(at) == "5" or (1, "er5") in _neutral_syllables(pair)
                if at == stop - 1 and not _is_word(pair):
                    is_suffix |= not _is_name(tag) if at > start else tag_before == TAG_KEYS["n"]
                if is_suffix and (at > start or stop - start == 1):
                    self._merge(at)

    def _merge(self, at: int) -> None:
        before = self.readings[at - 1] or ""
        if at not in self.fixed and not before.startswith("er"):
            self.readings[at - 1], self.readings[at] = f"{before[:-1]}r{before[-1]}", MERGED

    def raise_third_tones(self) -> None:
        """A third tone before another rises. The closest bonds go first, and may settle the rest.

        So 展览馆 is 2 2 3, and 小老虎 3 2 3.
        """
        bonds: list[tuple[int, int]] = []
        for start, stop, _ in self.words:
            if stop - start > 1:
                seam = start + _seam(self.text[start:stop])
                bonds += [(int(at == seam), at) for at in range(start + 1, stop)]
        for (start, stop, _), (_, end, _) in pairwise(self.words):
            bonds.append((2 if end - start == 2 else 3, stop))
        for _, after in sorted(bond for bond in bonds if self.tone(bond[1]) == "3"):
            before = after - 1 - (self.readings[after - 1] == MERGED)
            if self.tone(before) == self.tone(after) == "3":
                self.set_tone(before, "2")


def as_spoken(
    text: Segmented, readings: Sequence[str | None], fixed: Container[int]
) -> list[str | None]:
    """``readings`` and the places in ``fixed`` count all the characters of the texts, blanks too.

    A blank is taken for a boundary between words, and not for a pause.
    """
    spoken, places = list(readings), text.places.tolist()
    for first, last, characters in _texts(text):
        own = places[first:last]
        starts, tags = _words(text, first, last)
        kept = {at for at, place in enumerate(own) if place in fixed} if fixed else ()
        speech = _Speech(characters, starts, tags, [readings[place] for place in own], kept)
        if "一" in characters or "不" in characters:
            speech.change_yi_and_bu()
        speech.lighten()
        if "儿" in characters:
            speech.merge_er()
        speech.raise_third_tones()
        for place, reading in zip(own, speech.readings, strict=True):
            spoken[place] = reading
    return spoken


def _texts(text: Segmented) -> Iterator[tuple[int, int, str]]:
    characters = text_of(text.characters)
    return ((a, b, characters[a:b]) for a, b in pairwise(text.bounds.tolist()) if b > a)


def _words(text: Segmented, start: int, stop: int) -> tuple[list[int], list[int]]:
    """The starts of one text's words and then its end, and their tags."""
    first, last = text.word_starts.searchsorted([start, stop])
    return (text.word_starts[first : last + 1] - start).tolist(), text.tags[first:last].tolist()


def _is_lightly_doubled(word: str, tag: int) -> bool:
    """Verbs and nouns that CC-CEDICT lacks: 试试 and 狗狗, but not 慢慢."""
    is_listed = word in installed_dictionary().sources[CEDICT].numbers
    return tag in (TAG_KEYS["v"], TAG_KEYS["n"]) and not is_listed


def _is_name(tag: int) -> bool:
    return any(tag == TAG_KEYS[name] for name in _NAMES)


@lru_cache(maxsize=1 << 16)
def _neutral_syllables(word: str) -> tuple[tuple[int, str], ...]:
    """Those that CC-CEDICT gives a word with one reading. A model may write their full tones."""
    dictionary = installed_dictionary()
    source = dictionary.sources[CEDICT]
    if word not in source.numbers:
        return ()
    places = slice(*source.bounds[source.numbers[word] :][:2])
    if source.has_alternatives[places].any():
        return ()
    syllables = enumerate(dictionary.syllables[number] for number in source.readings[places])
    return tuple((at, syllable) for at, syllable in syllables if syllable.endswith("5"))


@lru_cache(maxsize=1 << 16)
def _seam(word: str) -> int:
    """Where a word's two parts meet: after two characters, unless it is one and then two."""
    return 1 if len(word) == 3 and _is_word(word[1:]) and not _is_word(word[:2]) else 2


def _is_word(text: str) -> bool:
    return installed_dictionary().has_phrase(text)
