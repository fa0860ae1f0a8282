import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.contexts.occurrences import Targets, find, locate
from wsd_dask.contexts.windows import Lens
from wsd_dask.formats.records import Instance
from wsd_dask.language import get_language
from wsd_dask.language.conflation import Conflation


def tokenize(texts, language="en"):
    return get_language(language).tokenize(pa.array(texts, pa.large_string()))


def spans(texts, forms, language="en"):
    found = find(tokenize(texts, language), Targets(forms, language))
    places = zip(found.document, found.start, found.end, strict=True)
    return [texts[document][start:end] for document, start, end in places]


@pytest.mark.parametrize(
    ("texts", "forms", "expected"),
    [
        (["é Banks, the bank’s banker"], ["bank", "banks"], ["Banks", "bank"]),
        (["New York, new\nyork; new. York"], ["new york"], ["New York", "new\nyork"]),
        (["in new", "york"], ["new york"], []),
        (["an e-mail or e mail"], ["e-mail"], ["e-mail", "e mail"]),
        (["a bank account, a bank"], ["bank", "bank account"], ["bank account", "bank"]),
        (["To be or not"], ["to be"], ["To be"]),
        (["what?"], ["?"], []),
    ],
)
def test_forms_and_phrases(texts, forms, expected):
    assert spans(texts, [forms]) == expected


def test_latin_targets_in_chinese_are_whole_words():
    assert spans(["ＡＩ和AI，said"], [["ai"]], "zh") == ["ＡＩ", "AI"]


@given(st.lists(st.text("背包上海中医生，", max_size=20), min_size=1, max_size=4))
def test_chinese_targets_are_found_wherever_the_segmenter_cuts(texts):
    words = ["背", "中医", "海中"]
    found = find(tokenize(texts, "zh"), Targets([[word] for word in words], "zh"))
    assert sorted(zip(found.document, found.target, found.start, strict=True)) == [
        (document, target, match.start())
        for document, text in enumerate(texts)
        for target, word in enumerate(words)
        for match in re.finditer(word, text)
    ]


def window_of(text, start, end, vocabulary, language="en"):
    tokens, found = locate([Instance("1", "w", text, start, end)], get_language(language), ["w"])
    lens = Lens(pa.array(vocabulary), np.ones(1), np.ones(1), 2, Conflation())
    windows, names = lens.over(tokens).cut(found), [*vocabulary, None]
    return [
        [names[i] for i in ids] for ids in (windows.words[0], windows.neighbours[0], windows.host)
    ]


def test_punctuation_takes_no_place_in_a_window_but_is_a_neighbour():
    vocabulary = ["a", "b", "c", ",", '"', "\n"]
    words, neighbours, _ = window_of("c a, b  “target”\nc", 9, 15, vocabulary)
    assert words == ["a", "b", "c", None]
    assert neighbours == ["b", '"', '"', "\n"]


def test_a_character_inside_a_word_has_that_word_as_its_host():
    assert window_of("我的背包", 2, 3, ["背包", "的", "\n"], "zh")[2] == ["背包"]
