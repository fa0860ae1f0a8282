import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask import WsdError
from wsd_dask.language import get_language, mandarin, scripts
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("他背著書包", "他背着书包"),
        ("他看著我", "他看着我"),
        ("這位著名的土著作家著有三本書", "这位著名的土著作家著有三本书"),
        ("隨著作品流傳", "随着作品流传"),
        ("乾隆愛吃餅乾", "乾隆爱吃饼干"),
        ("鲁迅著", "鲁迅著"),
        ("⻄⽅⼈", "西方人"),
    ],
)
def test_simplified(text, expected):
    assert simplified(text) == expected


@pytest.mark.parametrize("padding", ["", " ".join(map(str, range(200)))])
def test_scripts_and_radicals_are_counted_as_one_word(padding):
    tokens = cut("銀行，看著，⻄⽅，⼀", "银行，看着，西方，一", padding)
    first, second, _ = np.split(tokens.stream.ids, tokens.stream.bounds[1:-1])
    assert first.tolist() == second.tolist()
    assert "".join(tokens.words.take(first).to_pylist()) == "银行看着西方一"


def test_long_texts_are_cut_in_pieces_to_the_same_tokens(monkeypatch):
    texts = ["我們長大了， 看著銀行發展。\r\n3.5%的人，都來了。" * 9, "", "他睡觉了，好。" * 9]
    whole = cut(*texts)
    monkeypatch.setattr(scripts, "PASSAGE_LENGTH", 5)
    monkeypatch.setattr(mandarin, "_BATCH_CHARACTERS", 40)
    assert len(list(scripts.passages_of(texts[0]))) > 20
    pieces = cut(*texts)
    assert forms(pieces) == forms(whole)
    assert pieces.spaced.tolist() == whole.spaced.tolist()
    assert pieces.bounds.tolist() == whole.bounds.tolist()
    assert pieces.tags.take(pieces.tag_ids) == whole.tags.take(whole.tag_ids)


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
