"""One spelling for each Mandarin reading: tone digits, 5 for the neutral tone, v for ü."""

import re
import unicodedata
from functools import lru_cache

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""The Chinese characters, for use inside a regular expression's brackets."""

_HAN = re.compile(f"[{HAN}]")
_TONE_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0306": "3", "\u0300": "4"}
_WITHOUT_MARKS = dict.fromkeys(map(ord, _TONE_MARKS))
_INITIAL = "[zcs]h|[bpmfdtnlgkhjqxrzcsyw]"
_FINAL = "[iu]?ang|[eio]ng|iong|[iuv]?an|[eiuv]n|i?ao|u?ai|ei|ou|iu|ui|uo|io|[iu]a|[iuv]e|[aeiouv]"
_SYLLABLE = re.compile(f"(?:{_INITIAL})(?:{_FINAL})|[ae]ng|[ae][ni]|ao|ou|er|[aeo]|h?ng|h?m|[nr]")
_NUMBERED = re.compile("[a-z]+[1-5]")
_MISSPELLED = re.compile("[jqxy]v|[ln]ue")
# Written without a tone, these are neutral. Any other bare syllable may just lack its tone.
_PARTICLES = frozenset(["a", "ba", "de", "la", "le", "ma", "me", "men", "ne", "zhe", "zi"])
_LONGEST_READING = 64
_LONGEST_SYLLABLE = len("zhuang")


def is_chinese(word: str) -> bool:
    return _HAN.search(word) is not None


@lru_cache(maxsize=1 << 14)
def canonical_reading(label: str, *, bare_is_neutral: bool = False) -> str:
    """``lv4`` for ``lu:4`` or ``lǜ``, and ``di4fang5`` for ``dìfang``. Other labels are unchanged.

    ``bare_is_neutral`` reads any lone syllable with no tone, such as ``shang``, as neutral.
    """
    spelled = unicodedata.normalize("NFKD", label).lower().replace("ɑ", "a").replace("ɡ", "g")
    spelled = re.sub("u[:\u0308]", "v", spelled).strip()
    if len(spelled) > _LONGEST_READING:
        return label
    if spelled in _PARTICLES or (bare_is_neutral and _SYLLABLE.fullmatch(spelled)):
        spelled += "5"
    if not re.search(f"[0-5{''.join(_TONE_MARKS)}]", spelled):
        return label
    runs = re.split(r"[\s'’·-]+|(?<=\d)(?=[a-z])", re.sub(r"\s+(?=\d)", "", spelled))
    syllables = [_syllables(run) for run in runs if run]
    if not all(syllables):
        return label
    return re.sub("(?<=[jqxy])v", "u", re.sub("(?<=[ln])ue", "ve", "".join(syllables)))


@lru_cache(maxsize=1 << 14)
def _syllables(run: str) -> str:
    """A run of pinyin with a digit after each syllable, or nothing if it is not pinyin."""
    if run[-1] in "012345":
        return run.replace("0", "5") if _SYLLABLE.fullmatch(run[:-1]) else ""
    for cut in range(min(len(run), _LONGEST_SYLLABLE + 1), 0, -1):
        first, rest = run[:cut], run[cut:]
        tones = [_TONE_MARKS[mark] for mark in first if mark in _TONE_MARKS] or ["5"]
        letters = "".join(letter for letter in first if letter not in _TONE_MARKS)
        # Inside a word, a syllable that starts with a vowel would follow an apostrophe.
        if len(tones) > 1 or not _SYLLABLE.fullmatch(letters) or re.match("[aeo]", rest):
            continue
        if not rest:
            return letters + tones[0]
        if following := _syllables(rest):
            return letters + tones[0] + following
    return ""


@lru_cache(maxsize=1 << 14)
def split_reading(reading: str) -> tuple[str, ...]:
    """The syllables of a reading as `canonical_reading` spells it. Anything else has none."""
    syllables = _NUMBERED.findall(reading)
    is_pinyin = "".join(syllables) == reading and all(
        _SYLLABLE.fullmatch(each[:-1]) and not _MISSPELLED.match(each) for each in syllables
    )
    return tuple(syllables) if is_pinyin else ()


def numbered(marked: str) -> str:
    """`canonical_reading` for one syllable as dictionaries write it, where no mark is neutral."""
    letters = unicodedata.normalize("NFD", marked).replace("u\u0308", "v")
    tone = next((_TONE_MARKS[each] for each in letters if each in _TONE_MARKS), "5")
    return letters.translate(_WITHOUT_MARKS) + tone
