"""The tables of pypinyin and pypinyin-dict, read from the packages' files without importing them.

Importing them makes half a million lists and a segmenter, which takes four times as long.
"""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsd_dask.arrays import Bools, Ints, ranges

_LONGEST_SYLLABLE = 8  # bytes; chuāng has seven


class PhraseTable(NamedTuple):
    phrases: list[str]
    sizes: Ints  # how many syllables each phrase has
    marked: list[str]  # the distinct syllables, with tone marks
    readings: Ints  # each syllable of each phrase, as its first choice's place in `marked`
    has_alternatives: Bools


def character_readings() -> dict[str, str]:
    """By code point, in decimal: syllables with tone marks, between commas."""
    return json.loads((_folder_of("pypinyin") / "pinyin_dict.json").read_bytes())


def pypinyin_phrases() -> PhraseTable:
    return _parse((_folder_of("pypinyin") / "phrases_dict.json").read_bytes(), '"')


def cedict_phrases() -> PhraseTable:
    modules = (_folder_of("pypinyin_dict") / "phrase_pinyin_data").glob("cc_cedict_*.py")
    sources = (module.read_bytes() for module in sorted(modules))
    return _parse(b"".join(source[source.index(b"{") :] for source in sources), "'")


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None
    return Path(spec.origin or "").parent


def _parse(source: bytes, quote: str) -> PhraseTable:
    """Both are written ``'东西': [['dōng'], ['xī', 'xi']]``, so what follows tells a string."""
    data = np.frombuffer(source + bytes(_LONGEST_SYLLABLE), np.uint8)
    quotes = np.flatnonzero(data == ord(quote))
    starts, stops = quotes[::2] + 1, quotes[1::2]
    is_phrase, goes_on = data[stops + 1] == ord(":"), data[stops + 1] == ord(",")
    is_first_choice = ~is_phrase & ~np.roll(goes_on, 1)
    with_quotes, _ = ranges(starts[is_phrase], stops[is_phrase] + 1)
    phrases = data[with_quotes].tobytes().decode().split(quote)[:-1]
    sizes = np.add.reduceat(is_first_choice, np.flatnonzero(is_phrase), dtype=np.int64)

    # A syllable's bytes fit one number, which is far quicker to sort than a string.
    starts, lengths = starts[is_first_choice], (stops - starts)[is_first_choice]
    numbers = np.ndarray(len(source), "<u8", data, strides=1)[starts]
    numbers &= ~np.uint64(0) >> (8 * (_LONGEST_SYLLABLE - lengths)).astype(np.uint64)
    distinct, readings = np.unique(numbers, return_inverse=True)
    marked = [each.decode() for each in distinct.view(f"S{_LONGEST_SYLLABLE}").tolist()]
    return PhraseTable(phrases, sizes, marked, readings, goes_on[is_first_choice])
