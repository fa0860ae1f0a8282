import json
import shutil
from pathlib import Path

import pytest

import wsd_dask
from tests.cluster.harness import write_corpus, write_labelled
from wsd_dask import WsdError

DISCOVERY = """
[variables]
words = "bank"
seed = 0

[[step]]
command = "index"
sources = "corpus"
output = "store"

[[step]]
command = "discover"
corpus = "store"
words = "${words}"
model = "nb-local"
senses = 2
seed = "${seed}"
output = "senses"

[[step]]
command = "tag"
model = "senses"
input = "store"
output = "tags.parquet"
"""
MINING = """
[[step]]
command = "mine"
labelled = "labelled.jsonl"
corpus = "corpus"
ngram = 2
output = "mined.csv"

[[step]]
command = "train"
labelled = ["labelled.jsonl", "mined.csv"]
model = "ensemble"
output = "model"
"""


@pytest.fixture(autouse=True)
def _job(folder):
    Path("job.toml").write_text(DISCOVERY)


def redone(*assignments):
    steps = wsd_dask.run("job.toml", set=assignments).steps
    return [step.command for step in steps if not step.skipped]


def test_the_command_records_its_run_and_skips_it_the_next_time(wsd):
    first = wsd("run", "job.toml")
    assert first["steps"][2]["result"]["tags"] == 300
    record = json.loads(Path("runs/job/run.json").read_text())
    index = record["steps"][0]
    assert (record["status"], record["versions"]["wsd-dask"]) == ("done", wsd_dask.__version__)
    assert (index["inputs"][0]["files"], index["settings"]["output"]) == (2, "store")
    assert 0 < index["stages"]["tokenize"] < index["seconds"]
    assert "tokenize" in Path("runs/job/performance.html").read_text()
    assert wsd("run", "job.toml")["steps"] == [step | {"skipped": True} for step in first["steps"]]


def test_only_what_changed_is_redone():
    assert redone() == ["index", "discover", "tag"]
    assert redone("seed=1") == ["discover", "tag"]
    Path("tags.parquet").write_bytes(b"cut short")
    assert redone("seed=1") == ["tag"]
    Path("senses/report.html").unlink()
    assert redone("seed=1") == ["discover", "tag"]
    shutil.rmtree(next(Path("store/segments").glob("*/")))
    assert redone("seed=1") == ["index"]
    write_corpus(Path("corpus"), [2])
    assert redone("seed=1") == ["index", "discover", "tag"]


def test_named_senses_are_kept_and_used():
    redone()
    names = Path("senses/senses.csv")
    names.write_text(review := "sense,name\nbank.1,one\nbank.2,two\n")
    steps = wsd_dask.run("job.toml").steps
    assert [step.skipped for step in steps] == [True, True, False]
    assert set(steps[2].result["senses"]["bank"]) == {"one", "two"}
    with pytest.raises(WsdError, match=r"step 2 .*senses\.csv was edited.*Move the file aside"):
        redone("seed=1")
    assert names.read_text() == review
    assert json.loads(Path("runs/job/run.json").read_text())["status"] == "stopped"
    names.unlink()
    assert redone("seed=1") == ["discover", "tag"]


def test_reviewed_mining_is_kept_and_trained_on():
    Path("job.toml").write_text(MINING)
    write_labelled(Path("labelled.jsonl"))
    before = wsd_dask.run("job.toml").steps[1].result["instances"]
    mined = Path("mined.csv")
    mined.write_text(review := "".join(mined.read_text().splitlines(keepends=True)[:-3]))
    mining, training = wsd_dask.run("job.toml").steps
    assert (mining.skipped, training.result["instances"]) == (True, before - 3)
    assert redone() == []
    write_corpus(Path("corpus"), [2])
    with pytest.raises(WsdError, match=r"mined\.csv was edited"):
        redone()
    assert mined.read_text() == review


def test_a_partly_failed_step_stays_so():
    for _ in range(2):
        run = wsd_dask.run("job.toml", set=["words=bank", "words=absent"])
        assert run.is_partial
        assert [step.partial for step in run.steps] == [False, True, False]


def test_a_failed_job_goes_on_where_it_stopped():
    with pytest.raises(WsdError, match=r"In step 2 \(discover\)"):
        redone("words=absent")
    assert redone() == ["discover", "tag"]
