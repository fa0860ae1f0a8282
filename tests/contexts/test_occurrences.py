import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.contexts.occurrences import Targets, find, locate
from wsd_dask.contexts.windows import WindowVocabulary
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
def test_chinese_targets_lie_inside_a_word_or_are_whole_words(texts):
    words, tokens = ["背", "中医", "海中", "上海中医"], tokenize(texts, "zh")
    found = find(tokens, Targets([[word] for word in words], "zh"))
    expected = []
    for document, text in enumerate(texts):
        own = np.arange(tokens.bounds[document], tokens.bounds[document + 1])
        cuts = {*tokens.offsets(own).tolist(), len(text)}
        for target, word in enumerate(words):
            for start, end in map(re.Match.span, re.finditer(word, text)):
                if {start, end} <= cuts or cuts.isdisjoint(range(start + 1, end)):
                    expected.append((document, target, start))
    assert sorted(zip(found.document, found.target, found.start, strict=True)) == expected


def test_a_target_does_not_straddle_two_words():
    assert spans(["综合计划", "合计十元"], [["合计"]], "zh") == ["合计"]


@pytest.mark.parametrize(
    ("texts", "forms", "expected"),
    [
        (["我去銀行", "我去银行"], [["银行"]], ["銀行", "银行"]),
        (["我去銀行", "我去银行"], [["銀行"]], ["銀行", "银行"]),
        (["頭髮和發展", "头发"], [["发"]], ["髮", "發", "发"]),
        (["頭髮和發展", "头发"], [["髮"]], ["髮", "发"]),
        (["皇后走後，他們來了"], [["後"]], ["後"]),
        (["乾隆看著乾淨的名著"], [["干"], ["着"]], ["著", "乾"]),
        (["銀行和银行"], [["銀行", "银行"]], ["銀行", "银行"]),
        (["⻄⽅的天气⼀直很好，西方"], [["西方"], ["一直"]], ["⻄⽅", "⼀直", "西方"]),
    ],
)
def test_either_script_is_found(texts, forms, expected):
    assert spans(texts, forms, "zh") == expected


def test_a_use_goes_to_the_target_that_is_spelled_like_it():
    found = find(tokenize(["頭髮，發展，发现"], "zh"), Targets([["发"], ["髮"]], "zh"))
    assert found.target.tolist() == [1, 0, 0]


def test_targets_and_tokens_of_different_versions_meet():
    texts = pa.array(["銀行和银行"])
    old, new = (get_language("zh", (), version).tokenize(texts) for version in (1, 2))
    for tokens in (old, new):
        for whole_words in (False, True):
            assert len(find(tokens, Targets([["银行"]], "zh", whole_words))) == 2
            assert len(find(tokens, Targets([["银行"]], "zh", whole_words, version=1))) == 1


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("A crane fell.", True),
        ("Crane drivers struck.", True),
        ("It fell. “Crane drivers struck.”", True),
        ('She said, "Crane drivers struck."', True),
        ("Machines\nCrane drivers struck.", True),
        ("these are needed:\n- Crane drivers", True),
        ("Giant Crane Falls on Busy Street\nIt fell.", True),
        ("THE CRANE FELL, HE SAID.", True),
        ("A book by Stephen Crane was sold.", False),
        ("Stephen Crane\nHe wrote.", False),
        ("We met Mr. Crane there.", False),
        ("We met J. Crane there.", False),
        ("It is about the CRANE project.", False),
        (
            "The book that we all had to read at school was by Stephen\nCrane, who died.",
            False,
        ),
    ],
)
def test_names_are_left_out_on_request(text, is_kept):
    tokens = tokenize([text])
    assert len(find(tokens, Targets([["crane"]], "en"))) == 1
    assert len(find(tokens, Targets([["crane"]], "en", names=False))) == is_kept


def test_a_document_about_a_person_has_only_names():
    life = "Crane wrote. " + "Critics read Crane. " * 3
    found = find(tokenize([life, life + "A crane flew."]), Targets([["crane"]], "en", names=False))
    assert found.document.tolist() == [1, 1]


def window_of(text, start, end, vocabulary, language="en"):
    tokens, found = locate([Instance("1", "w", text, start, end)], get_language(language), ["w"])
    lens = WindowVocabulary(pa.array(vocabulary), np.ones(1), np.ones(1), 2, Conflation())
    windows, names = lens.cutter(tokens).cut(found), [*vocabulary, None]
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
