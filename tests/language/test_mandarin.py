import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask import WsdError
from wsd_dask.language import get_language
from wsd_dask.language.scripts import simplified


def cut(*texts, dictionary=(), pieces=None, tags=None):
    lists = (None if given is None else pa.array(given) for given in (pieces, tags))
    return get_language("zh", dictionary).tokenize(pa.array(texts, pa.string()), *lists)


def forms(tokens):
    return tokens.forms.take(tokens.ids).to_pylist()


@given(st.lists(st.text("银行長了 \n\0aＡ１é，𠀀😀著乾.%") | st.text(), max_size=4))
def test_text_is_rebuilt_exactly(texts):
    tokens = cut(*texts)
    assert tokens.text(tokens.bounds[:-1], tokens.bounds[1:]).to_pylist() == texts


def test_runs_of_letters_and_digits_are_one_word():
    tokens = cut("２０２０年ＧＤＰ增长 café")
    assert forms(tokens) == ["２０２０", "年", "ＧＤＰ", "增长", "café"]
    assert {"2020", "gdp"} < set(tokens.words.to_pylist())


def test_traditional_text_is_cut_like_simplified():
    old, new = cut("我們長大了，看著銀行發展。"), cut("我们长大了，看着银行发展。")
    assert "長大" in forms(old)
    assert [len(form) for form in forms(old)] == [len(form) for form in forms(new)]
    assert old.tags.take(old.tag_ids) == new.tags.take(new.tag_ids)


def test_simplified_text_is_left_alone():
    assert simplified("乾隆著有什么") == "乾隆著有什么"


def test_a_sources_own_segmentation_is_kept():
    tokens = cut("中国银行", "他睡觉了", pieces=[["中", "国银行"], None], tags=[["j", "q"], None])
    assert forms(tokens) == ["中", "国银行", "他", "睡觉", "了"]
    assert tokens.tags.take(tokens.tag_ids).to_pylist()[:3] == ["j", "q", "r"]


def test_user_dictionary():
    assert "蓝背山" not in forms(cut("他去蓝背山了"))
    tokens = cut("他去蓝背山了", dictionary=("蓝背山 ns",))
    assert "蓝背山" in forms(tokens)
    assert "ns" in tokens.tags.to_pylist()
    with pytest.raises(WsdError, match="one word a line"):
        cut("他", dictionary=("蓝背 山",))
