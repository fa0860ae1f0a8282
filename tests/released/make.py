"""Write the archive of stores, models and tags. Run it with the release that is to be recorded."""

import csv
import json
import os
import shutil
import sys
import tarfile
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pypinyin.phrases_dict import phrases_dict
from pypinyin_dict.phrase_pinyin_data import cc_cedict

import wsd_dask as wsd
from wsd_dask.indexing.segments import BLOCK_BYTES

ENGLISH = {
    "money": "loan loans credit interest deposit teller cash fee account Profit debt U.S. 1,200",
    "river": "water mud reeds willow current fish stream flooded Heron's shore pebbles café don't",
}
# Shared by both topics, so that no model is sure of every tag.
ENGLISH_COMMON = "the of and a to in bank bank banks Bank current well-known Straße day walked"
MANDARIN = {
    "sport": "比赛 球队 教练 冠军 运动员 体育场 训练 进球 观众 裁判",
    "phone": "电话 号码 手机 信号 通知 客户 办公室 消息 线路 银行",
}
MANDARIN_COMMON = "的 了 我们 在 和 打 打 今天 他 2024年 NBA 水平"
TRADITIONAL = str.maketrans(
    "赛队练军运动员体场训进观众电话号码机户办线银们",
    "賽隊練軍運動員體場訓進觀眾電話號碼機戶辦線銀們",
)
SENTENCES = [
    "他背着书包去银行，还要把书还给校长。",
    "這條路很長，路邊長滿了野草。",
    "单田芳写了一行字，我得赶紧看。",
    "你觉得这样行吗？",
]
DISCOVERED = {
    "cloze": {},
    "cloze-stem": {"stem": True},
    "nb-local": {"model": "nb-local"},
    "nb-global": {"model": "nb-global", "stem": True},
    "kmeans": {"model": "kmeans"},
    "kmeans-frequency": {"model": "kmeans", "dimensions": "frequency", "columns": 12},
    "kmeans-chi2-svd": {"model": "kmeans", "dimensions": "chi2", "columns": 12, "svd": 4},
    "gaussian-diagonal": {"model": "gaussian"},
    "gaussian-tied": {"model": "gaussian", "covariance": "tied", "svd": 5},
    "gaussian-full": {"model": "gaussian", "covariance": "full", "svd": 5},
    "renamed": {"model": "nb-local", "senses": 3},
}


def passage(rng, topics, common, topic, length):
    """Words that lean to one topic."""
    every = " ".join(topics.values()).split()
    return list(rng.choice([*topics[topic].split() * 3, *every, *common.split() * 2], length))


def write_corpus(path, topics, common, count, seed, joiner, stop):
    rng, lines = np.random.default_rng(seed), []
    for number in range(count):
        topic = list(topics)[number % 2]
        sentences = (joiner.join(passage(rng, topics, common, topic, 9)) + stop for _ in range(4))
        text = joiner.join(sentences)
        if number % 5 == 0:
            text = text.translate(TRADITIONAL)
        date = f"{2000 + number % 4}-{1 + number % 12:02}-01"
        record = {"id": f"{topic}-{number}", "title": topic, "date": date, "text": text}
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    Path(path).write_text("".join(lines), "utf-8")


def write_instances(path, topics, common, word, count, seed, joiner):
    rng, rows = np.random.default_rng(seed), [("id", "word", "sense", "text")]
    for number in range(count):
        topic = list(topics)[number % 2]
        left, right = (passage(rng, topics, common, topic, 4) for _ in range(2))
        text = joiner.join([*left, f"【{word}】", *right])
        text = text.translate(TRADITIONAL) if number % 5 == 0 else text
        rows.append((f"use-{number}", word, topic, text))
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def write_inputs():
    Path("inputs").mkdir()
    for code, topics, common, word, joiner, stop in [
        ("en", ENGLISH, ENGLISH_COMMON, "bank", " ", "."),
        ("zh", MANDARIN, MANDARIN_COMMON, "打", "", "。"),
    ]:
        write_corpus(f"inputs/{code}.jsonl", topics, common, 60, 0, joiner, stop)
        write_corpus(f"inputs/{code}-new.jsonl", topics, common, 10, 1, joiner, stop)
        write_instances(f"inputs/{code}-labelled.csv", topics, common, word, 60, 2, joiner)
        write_instances(f"inputs/{code}-instances.csv", topics, common, word, 12, 3, joiner)
    samples = files("wsd_dask") / "samples" / "mandarin"
    shutil.copy(samples / "labelled.csv", "inputs/readings-labelled.csv")
    shutil.copy(samples / "test.csv", "inputs/readings-instances.csv")
    text = (samples / "corpus.txt").read_text("utf-8") + "\n".join(SENTENCES)
    Path("inputs/readings.txt").write_text(text, "utf-8")
    Path("inputs/words.txt").write_text("体育场训练 1000 n\n", "utf-8")
    Path("inputs/en-overrides.csv").write_text("phrase,word,sense\nthe bank,bank,money\n", "utf-8")
    overrides = "phrase,word,reading\n单田芳,,shàn tián fāng\n一行字,行,hang2\n"
    Path("inputs/readings-overrides.csv").write_text(overrides, "utf-8")


def shorten_phrase_lists():
    """A model of readings holds them, and whole they would be most of the archive."""
    used = set("".join(path.read_text("utf-8") for path in Path("inputs").iterdir()))
    for phrases in (phrases_dict, cc_cedict.phrases_dict):
        for phrase in [phrase for phrase in phrases if not used.issuperset(phrase)]:
            del phrases[phrase]


def write_stores():
    BLOCK_BYTES.update(en=16_000, zh=16_000)  # several segments each
    wsd.index("inputs/en.jsonl", output="stores/en", window=10)
    mandarin = {"language": "zh", "user_dictionary": "inputs/words.txt"}
    wsd.index("inputs/zh.jsonl", output="stores/zh", **mandarin)
    wsd.index("inputs/readings.txt", output="stores/readings", language="zh")


def write_models():
    """Each model's name, and the name of the inputs that it tags."""
    for name, options in DISCOVERED.items():
        words = ["bank,banks", "current"]
        wsd.discover("stores/en", words, output=f"models/{name}", **{"senses": 2, **options})
        yield name, "en"
    with open("models/renamed/senses.csv", encoding="utf-8-sig", newline="") as file:
        senses = [row["sense"] for row in csv.DictReader(file)]
    names = zip(senses, ["Money", "money", "riverside"], strict=False)
    rows = "".join(f"{sense},{name}\n" for sense, name in names)
    Path("models/renamed/senses.csv").write_text(f"sense,name\n{rows}", "utf-8")
    for name, model in [("zh-cloze", "cloze"), ("zh-nb-local", "nb-local")]:
        words = ["打", "水平", "银行", "電話"]
        wsd.discover("stores/zh", words, output=f"models/{name}", model=model, senses=2)
        yield name, "zh"

    readings = {"overrides": "inputs/readings-overrides.csv"}
    for name, inputs, options in [
        ("linear", "en", {"overrides": "inputs/en-overrides.csv"}),
        ("linear-cloze", "en", {"corpus": "stores/en", "ratio": 0}),
        ("ensemble", "en", {"model": "ensemble"}),
        ("zh-linear-cloze", "zh", {"corpus": "stores/zh", "ratio": 0}),
        ("readings-linear", "readings", readings),
        ("readings-ensemble", "readings", {"model": "ensemble", **readings}),
    ]:
        wsd.train(f"inputs/{inputs}-labelled.csv", output=f"models/{name}", **options)
        yield name, inputs


def record_tags(model, inputs):
    corpus = "inputs/readings.txt" if inputs == "readings" else f"inputs/{inputs}-new.jsonl"
    tags = {}
    for tagged in (corpus, f"stores/{inputs}", f"inputs/{inputs}-instances.csv"):
        wsd.tag(f"models/{model}", tagged, output="tags.jsonl")
        tags[tagged] = [*map(json.loads, Path("tags.jsonl").read_text("utf-8").splitlines())]
        os.remove("tags.jsonl")
    return tags


def record():
    models = dict(write_models())
    expected = {
        "tags": {model: record_tags(model, inputs) for model, inputs in models.items()},
        "pinyin": {
            model: wsd.pinyin(f"models/{model}", SENTENCES).to_dict()["sentences"]
            for model, inputs in models.items()
            if inputs == "readings"
        },
        "info": {
            store: wsd.info(f"stores/{store}", word).to_dict()
            for store, word in [("en", "bank"), ("zh", "比赛")]
        },
    }
    Path("expected.json").write_text(json.dumps(expected, ensure_ascii=False), "utf-8")


def pack(archive):
    """Only what a model needs, and without the path of the folder that it was all made in."""
    for path in Path("models").glob("*/*"):
        if not path.name.startswith(("model.json", "arrays-", "senses.csv", ".wsd-")):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path in Path().rglob("*.json"):
        path.write_text(path.read_text("utf-8").replace(os.getcwd(), "/corpora"), "utf-8")
    with tarfile.open(archive, "w:xz") as packed:
        for name in ("expected.json", "inputs", "stores", "models"):
            packed.add(name, filter=without_owner)


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    archive = Path(sys.argv[1]).absolute()
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs()
        shorten_phrase_lists()
        write_stores()
        record()
        pack(archive)
