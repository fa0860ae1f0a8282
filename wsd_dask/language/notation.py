"""Readings as people write them: inline in a text, and in other styles than tone numbers."""

import re
from functools import cache
from typing import Literal

from wsd_dask.errors import WsdError
from wsd_dask.language.readings import canonical_reading, is_chinese, split_reading

Style = Literal["numbers", "marks", "zhuyin"]

_INLINE = re.compile(r"\{([^{}]{1,64})\}")


def split_inline(text: str) -> tuple[str, dict[int, str]]:
    """``银行{yin2 hang2}`` as the text without the braces, and the syllable at each place of it.

    Braces that do not follow a Chinese character, or hold no pinyin with tones, are ordinary text.
    """
    given: dict[int, str] = {}
    plain, taken = "", 0
    for match in _INLINE.finditer(text):
        syllables = split_reading(canonical_reading(match[1]))
        if not syllables or not is_chinese(text[match.start() - 1 : match.start()]):
            continue
        before, taken = text[taken : match.start()], match.end()
        if len(before) < len(syllables) or not all(map(is_chinese, before[-len(syllables) :])):
            raise WsdError(
                f"{match[0]} has {len(syllables)} syllables, and fewer Chinese characters stand "
                f"before it, in: {text[max(0, match.start() - 20) : match.end()]}"
            )
        plain += before
        given.update(enumerate(syllables, len(plain) - len(syllables)))
    return plain + text[taken:], given


@cache
def styled(reading: str, style: Style) -> str:
    """A syllable such as ``huir4``, through pypinyin's converters."""
    if style == "numbers":
        return reading
    from pypinyin.contrib.tone_convert import to_tone
    from pypinyin.style.bopomofo import converter

    letters, tone = reading[:-1], reading[-1]
    if letters == "r":  # 儿, as CC-CEDICT writes it after another syllable
        return "r" if style == "marks" else "ㄦ"
    is_rhotic = letters.endswith("r") and letters != "er"
    marked = to_tone(letters.removesuffix("r" * is_rhotic) + tone.replace("5", ""))
    if style == "marks":
        return marked + "r" * is_rhotic
    return converter.to_bopomofo(marked) + "ㄦ" * is_rhotic
