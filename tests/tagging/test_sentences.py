import json
import subprocess
import sys
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsd_dask
from wsd_dask import WsdError
from wsd_dask.tagging.sentences import PinyinReader

LABELLED = str(files("wsd_dask") / "samples" / "mandarin" / "labelled.csv")


@pytest.fixture(scope="module")
def model(tmp_path_factory, cluster):
    folder = tmp_path_factory.mktemp("sentences")
    (folder / "more.csv").write_text(
        "sense,text\nhé jì,【合计】十元。\nhé ji,大家【合计】一下。\nzhi3,他【只】会说。\n"
    )
    wsd_dask.train([LABELLED, folder / "more.csv"], output=folder / "model", builtin=False)
    return folder / "model"


@pytest.fixture(scope="module")
def reader(model):
    return PinyinReader(model)


def said(reader, text):
    return " ".join(filter(None, reader.read(text)[0].readings))


def test_readings_and_their_sources(reader):
    (sentence,) = reader.read("他背着 a 包。", evidence=True)
    assert sentence.readings == ["ta1", "bei1", "zhe5", None, None, None, "bao1", None]
    assert sentence.sources == "dmd---d-"
    assert [p is not None for p in sentence.probabilities] == [s == "m" for s in sentence.sources]
    assert sentence.evidence[1].startswith("not bei4: ")


def test_dictionary_tones_without_sandhi(reader):
    assert said(reader, "你好，一个女儿不对") == "ni3 hao3 yi1 ge4 nv3 er2 bu4 dui4"


def test_traditional_text(reader):
    assert said(reader, "他背著孩子去銀行") == said(reader, "他背着孩子去银行")
    assert said(reader, "隻") == "zhi1"
    assert said(reader, "只") == "zhi3"


def test_a_word_is_no_target_astride_two_others(reader):
    assert reader.read("大家合计一下")[0].readings[2:4] == ["he2", "ji5"]
    assert reader.read("综合计划")[0].sources == "dddd"


def test_pinyin_tag_and_predict_agree(tmp_path, cluster, model):
    (tmp_path / "overrides.csv").write_text("phrase,word,reading\n看著行,行,heng2\n")
    labelled = [LABELLED, model.parent / "more.csv"]
    trained = wsd_dask.train(
        labelled, output=tmp_path / "model", overrides=tmp_path / "overrides.csv"
    )
    texts = ["综合计划很长，大家合计一下。", "他看著行， 還有一隻貓背著書包。", "单老师只去银行。"]
    (tmp_path / "texts.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    wsd_dask.tag(tmp_path / "model", tmp_path / "texts.jsonl", output=tmp_path / "tags.jsonl")
    tagged = [*map(json.loads, (tmp_path / "tags.jsonl").read_text().splitlines())]
    predicted, read = trained.predict(texts), wsd_dask.pinyin(tmp_path / "model", texts).sentences
    assert [(t["start"], t["sense"]) for t in tagged] == [(t.start, t.sense) for t in predicted]
    for tag in predicted:
        assert "".join(read[tag.document].readings[tag.start : tag.end]) == tag.sense
    assert [tag.start for tag in predicted if tag.word == "合计"] == [9]
    assert {"heng2", "zhi1", "zhi3"} <= {tag.sense for tag in predicted}


@given(st.lists(st.text("行长還背合计银 \n\0aＡ，𠀀😀ﬁ", max_size=8), max_size=4))
def test_a_batch_equals_its_sentences_alone(reader, texts):
    together = reader.read(texts, evidence=True)
    for sentence, text in zip(together, texts, strict=True):
        (alone,) = reader.read(text, evidence=True)
        assert (sentence.readings, sentence.sources) == (alone.readings, alone.sources)
        assert all(sentence.readings[i] for i, each in enumerate(text) if each in "行长還背合计银")
        assert len(sentence.readings) == len(sentence.sources) == len(text)


def test_the_longer_override_wins(model, tmp_path):
    rows = "phrase,word,reading\n单行线,单,dan1\n单行,,shàn háng\n"
    (tmp_path / "overrides.csv").write_text(rows, "gb18030")
    short, long = PinyinReader(model, tmp_path / "overrides.csv").read(["單行来了", "单行线"])
    assert (short.readings[:2], short.sources) == (["shan4", "hang2"], "oodd")
    assert long.readings[0] == "dan1"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("银行,yin2 hang2", "no header row"),
        ("phrase,sense\n银行,hang2", "row 2: 'hang2' is not one syllable"),
        ("phrase,word,sense\n银行,行,hang", "with its tone"),
        ("phrase,word,sense\n银行,长,hang2", "not part of"),
        ("phrase,word,sense\n银行,行,hang2\n銀行,行,xing2", "rows 2 and 3 disagree"),
    ],
)
def test_bad_overrides(model, tmp_path, rows, message):
    (tmp_path / "overrides.csv").write_text(rows)
    with pytest.raises(WsdError, match=message):
        PinyinReader(model, tmp_path / "overrides.csv")


def test_a_model_of_senses_is_refused(tmp_path, cluster):
    (tmp_path / "senses.csv").write_text("sense,text\nhit,他【打】球。\nmake,他【打】家具。\n")
    wsd_dask.train(tmp_path / "senses.csv", output=tmp_path / "model")
    with pytest.raises(WsdError, match="not Mandarin readings"):
        PinyinReader(tmp_path / "model")


def test_each_piped_line_is_answered_at_once_and_without_dask(model):
    command = [sys.executable, "-X", "importtime", "-m", "wsd_dask", "pinyin", str(model)]
    with (
        (model.parent / "imports.txt").open("w") as imports,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=imports
        ) as run,
    ):
        run.stdin.write("\ufeff银行 [b]OK\r\n".encode())
        run.stdin.flush()
        assert run.stdout.readline().decode() == "yin2 hang2 [b]OK\tdm-\n"
        assert run.communicate("\n长大".encode())[0].decode() == "\t\nzhang3 da4\tmd\n"
    assert " distributed" not in (model.parent / "imports.txt").read_text()


def test_json_and_another_encoding(model):
    def run(*options):
        command = [sys.executable, "-m", "wsd_dask", "pinyin", str(model), "--json", *options]
        return subprocess.run(command, input="银行\n".encode("gbk"), capture_output=True)

    refused = run()
    assert b"--encoding gb18030" in refused.stderr
    assert b"Traceback" not in refused.stderr
    assert refused.returncode != 0
    (sentence,) = json.loads(run("--encoding", "gbk").stdout)["sentences"]
    assert sentence["readings"] == ["yin2", "hang2"]
