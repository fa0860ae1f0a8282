import csv
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import wsd_dask
from tests.corpora import make_documents, write_jsonl

WORDS = ["bank", "loan", "reeds", "harp"]


def newspapers():
    """From 2002 on, "harp" is also used of rivers. Nothing else changes."""
    documents = make_documents(480)
    for number, each in enumerate(documents):
        each["paper"] = ["Post", "<b>Times</b>"][number // 12 % 2]
        if each["id"].startswith("river") and each["date"] >= "2002":
            each["text"] = each["text"].replace("otter", "harp")
    return documents


@pytest.fixture(scope="module")
def senses(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("change")
    corpus = write_jsonl(folder / "news.jsonl", newspapers())
    wsd_dask.discover(corpus, WORDS, keep_field="paper", output=folder / "senses")
    return folder / "senses"


def test_the_command_ranks_the_word_that_changed_and_says_when(wsd, senses, tmp_path):
    printed = wsd("compare", senses, "--by", "year", "-o", tmp_path)
    first, *others = csv.DictReader((tmp_path / "change.csv").read_text("utf-8-sig").splitlines())
    assert (first["word"], first["turn"], first["gained"], first["lost"]) == (
        "harp",
        "2002",
        "harp.2",
        "",
    )
    assert float(first["low"]) < float(first["change"]) < float(first["high"])
    assert float(first["q_value"]) < 1e-4
    assert len(others) == 3
    assert all(float(row["q_value"]) > 0.05 and float(row["change"]) < 0.1 for row in others)

    tags = pd.read_parquet(senses / "tags.parquet")
    expected = Counter(zip(tags.date.str[:4], tags.sense, strict=True))
    for word in printed["words"]:
        counts = [[expected[year, sense] for sense in word["senses"]] for year in printed["groups"]]
        assert word["counts"] == counts


def test_another_field_or_a_cut(senses):
    assert wsd_dask.compare(senses, by="PAPER").to_pandas().q_value.min() > 0.05
    cut = wsd_dask.compare(senses / "tags.parquet", by="date", at=2002)
    assert cut.groups == ["before 2002", "from 2002"]
    assert cut.words[0].counts[0][1] == 0


def test_senses_with_one_name_are_one(senses, tmp_path):
    wsd_dask.load(senses).save(tmp_path)
    for name in ("tags.parquet", "descriptions.parquet"):
        (tmp_path / name).write_bytes((senses / name).read_bytes())
    (tmp_path / "senses.csv").write_text("sense,name\nharp.1,Any\nharp.2,any\n")
    (harp,) = (w for w in wsd_dask.compare(tmp_path, by="year").words if w.word == "harp")
    assert (harp.senses, harp.change) == (["Any"], 0)


def test_a_sense_of_a_small_group_is_found_by_sampling_evenly(cluster):
    frame = pd.DataFrame(make_documents(2400))
    is_river = frame.id.str.startswith("river")
    frame = pd.concat(
        [frame[~is_river].assign(source="big"), frame[is_river][:12].assign(source="small")]
    )
    assert len(wsd_dask.discover(frame, "bank").words["bank"].senses) == 1
    (bank,) = wsd_dask.discover(frame, "bank", balance="source").compare("source").words
    assert (bank.gained, bank.lost, bank.turn) == (["bank.2"], ["bank.1"], "small")
    assert bank.change > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "papr"}, "no field 'papr'. Did you mean 'paper'"),
        ({"by": "source"}, "all documents are in the one group"),
        ({"by": "date", "at": "1800"}, "one group 'from 1800'"),
        ({"by": "date", "at": "soon"}, "--at takes a date"),
        ({"by": "paper", "at": "2002"}, "no document has a date as its paper"),
    ],
)
def test_refusals_name_the_cause(senses, options, message):
    with pytest.raises(wsd_dask.WsdError, match=message):
        wsd_dask.compare(senses, **options)


def test_too_few_uses(cluster):
    frame = pd.DataFrame(make_documents(60)).assign(half=["a", "b"] * 30)
    frame.loc[:3, "text"] += " Unicorn."
    compared = wsd_dask.discover(frame, ["bank", "unicorn"]).compare("half")
    assert compared.too_rare == ["unicorn"]
    assert compared.to_pandas().word.tolist() == ["bank", "unicorn"]
    with pytest.raises(wsd_dask.WsdError, match="No word has 5 uses in each of two groups"):
        wsd_dask.discover(frame, "unicorn").compare("half")


def test_the_ready_job(wsd, senses, tmp_path):
    settings = {"corpus": senses.parent / "news.jsonl", "output": tmp_path, "top": 45, "by": "year"}
    job = Path(__file__).parents[2] / "jobs" / "change.toml"
    wsd("run", job, "-o", tmp_path / "run", *(f"--set={name}={v}" for name, v in settings.items()))
    assert pd.read_csv(tmp_path / "change" / "change.csv").word[0] == "harp"
