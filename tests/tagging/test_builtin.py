"""Reading with no model named."""

import json
import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsd_dask
from wsd_dask import PinyinReader, WsdError
from wsd_dask.formats.labelled import read_instances
from wsd_dask.tagging.builtin import FOLDER, builtin_model

TEXTS = st.lists(
    st.text("行长還背着隻合计综划银单姓一不儿 \n\0aＡé，𠀀😀⻄{}", max_size=9), max_size=4
)


@pytest.fixture(scope="module")
def reader():
    return PinyinReader()


def said(reader, text, **options):
    return " ".join(filter(None, reader.read(text, **options)[0].readings))


def test_it_is_small_and_holds_no_dictionary():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 15_000_000
    assert not any("dictionary" in name for name in builtin_model().classifier.state().arrays)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("葡萄和窗户", "pu2 tao5 he2 chuang1 hu5"),
        ("他讲故事", "ta1 jiang3 gu4 shi5"),
        ("发生意外", "fa1 sheng1 yi4 wai4"),
        ("东西部", "dong1 xi1 bu4"),
        ("仇先生", "qiu2 xian1 sheng5"),
        ("我姓区", "wo3 xing4 ou1"),
        ("解教授来了", "xie4 jiao4 shou4 lai2 le5"),
        ("该区书记", "gai1 qu1 shu1 ji5"),
        ("太简单老师说", "tai4 jian3 dan1 lao3 shi1 shuo1"),
        ("百姓乐了", "bai3 xing4 le4 le5"),
        ("他去了六安和蚌埠", "ta1 qu4 le5 lu4 an1 he2 beng4 bu4"),
        ("大夫在单县", "dai4 fu5 zai4 shan4 xian4"),
        ("他看著我", "ta1 kan4 zhe5 wo3"),
        ("這是著名的乾隆", "zhe4 shi4 zhu4 ming2 de5 qian2 long2"),
        ("毛巾乾了", "mao2 jin1 gan1 le5"),
        ("⼀⽅⾯", "yi1 fang1 mian4"),
    ],
)
def test_kinds_of_ordinary_words(reader, text, reading):
    assert said(reader, text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("你好", "ni2 hao3"),
        ("展览馆", "zhan2 lan2 guan3"),
        ("小老虎", "xiao3 lao2 hu3"),
        ("好，好", "hao3 hao3"),
        ("一天一夜", "yi4 tian1 yi2 ye4"),
        ("第一次", "di4 yi1 ci4"),
        ("二零一五年", "er4 ling2 yi1 wu3 nian2"),
        ("统一了", "tong3 yi1 le5"),
        ("一个不够不行", "yi2 ge5 bu2 gou4 bu4 xing2"),
        ("等一会儿", "deng3 yi2 huir4"),
        ("哪儿有", "nar2 you3"),
        ("女儿和儿童", "nv3 er2 he2 er2 tong2"),
        ("你{ni3}好", "ni3 hao3"),
    ],
)
def test_as_spoken(reader, text, reading):
    assert said(reader, text, spoken=True) == reading


def test_styles(reader):
    assert said(reader, "绿的花儿", style="marks") == "lǜ de huā er"
    assert said(reader, "绿的花儿", style="marks", spoken=True) == "lǜ de huār"
    assert said(reader, "绿的花儿", style="zhuyin", spoken=True) == "ㄌㄩˋ ㄉㄜ˙ ㄏㄨㄚㄦ"
    with pytest.raises(WsdError, match="numbers, marks or zhuyin"):
        reader.read("绿", style="ipa")


def test_a_reading_given_inline_wins(reader):
    first, second = reader.read(["a{b} 银行{xíng}{x}", "大家{dà gū}来"])
    assert (first.text, first.readings[6], first.sources[6]) == ("a{b} 银行{x}", "xing2", "o")
    assert (second.text, second.readings) == ("大家来", ["da4", "gu1", "lai2"])
    with pytest.raises(WsdError, match="has 2 syllables"):
        reader.read("，行{yin2 hang2}")


@given(TEXTS)
def test_one_sentence_a_batch_and_uncompiled_code_agree(reader, texts):
    options = {"spoken": True, "evidence": True}
    together = reader.read(texts, **options)
    assert together == [reader.read(text, **options)[0] for text in texts]
    assert together == PinyinReader(warm_up=False).read(texts, **options)


@given(TEXTS)
def test_predict_gives_the_readers_answers(reader, texts):
    predicted = {
        (tag.document, tag.start): (tag.sense, pytest.approx(tag.probability, abs=1e-4))
        for tag in reader.model.predict(texts)
    }
    assert predicted == {
        (number, at): (each.readings[at], each.probabilities[at])
        for number, each in enumerate(reader.read(texts))
        for at, source in enumerate(each.sources)
        if source == "m"
    }


def test_it_pickles_without_the_dictionary(reader):
    size = sum(path.stat().st_size for path in FOLDER.iterdir())
    pickled = pickle.dumps(reader.model)
    assert len(pickled) < 1.5 * size
    assert pickle.loads(pickled).predict("银行") == reader.model.predict("银行")


def test_the_first_argument_is_a_model_or_a_sentence(tmp_path, monkeypatch):
    def texts(*arguments):
        return [sentence.text for sentence in wsd_dask.pinyin(*arguments).sentences]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", None)
    (tmp_path / "模型").symlink_to(FOLDER)
    assert texts("银行", "长大") == texts(["银行", "长大"]) == ["银行", "长大"]
    assert texts("模型", "长大") == ["长大"]
    assert texts(FOLDER, []) == texts([]) == []
    with pytest.raises(WsdError, match="holds no model"):
        texts("modle", "长大")


def test_the_command_starts_without_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "wsd_dask", "pinyin", "--spoken"]
    done = subprocess.run([*command, "等一会儿 OK"], capture_output=True, text=True, check=True)
    assert done.stdout.split("\t")[0] == "deng3 yi2 huir4 OK"
    assert len(done.stdout.split("\t")[1].strip()) == 4
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not imported & {"numba", "scipy", "pandas", "zarr", "dask", "pypinyin", "lxml"}
    piped = subprocess.run([*command, "--jsonl"], input="哪儿\n".encode(), capture_output=True)
    assert json.loads(piped.stdout)["readings"] == ["nar3", ""]


@pytest.mark.parametrize(("name", "floor"), [("g2pl/dev.sent", 0.985), ("cpp/test.sent", 0.97)])
def test_accuracy_on_held_out_labels(reader, shared, name, floor):
    instances = read_instances([shared / "labelled" / name])
    pairs = zip(instances, reader.read([each.text for each in instances]), strict=True)
    assert sum(read.readings[e.start] == e.sense for e, read in pairs) >= floor * len(instances)
