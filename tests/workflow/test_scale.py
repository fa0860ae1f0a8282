import csv
import json
from pathlib import Path

import pytest

import wsd_dask
from tests.cluster.harness import Processes, write_labelled
from wsd_dask import WsdError
from wsd_dask.options.run import JobOptions
from wsd_dask.workflow import scale as scaling
from wsd_dask.workflow.agreement import differences
from wsd_dask.workflow.job import read_job
from wsd_dask.workflow.rehearsal import rehearsal

INDEX = '[[step]]\ncommand = "index"\nsources = "corpus"\noutput = "store"\n'
DISCOVER = """
[[step]]
command = "discover"
corpus = "store"
words = "bank"
model = "kmeans"
senses = 2
output = "senses"
"""


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*")}


def test_the_command_times_fresh_work_and_leaves_real_outputs_alone(wsd):
    Path("job.toml").write_text(INDEX)
    wsd_dask.index("corpus", output="store")
    before = snapshot("store")
    study = wsd("scale", "job.toml", "--workers", "2,1", "--repeats", 2, "-o", "study")
    assert snapshot("store") == before
    assert (study["agree"], study["workers"]) == (True, [1, 2])
    # A store that had its matrix already would not go through this stage.
    one, two = (each for each in study["timings"] if each["stage"] == "count neighbours")
    assert two["speedup"] == 2 * two["efficiency"] == one["seconds"] / two["seconds"]
    assert json.loads(Path("study/scaling.json").read_text()) == study
    with open("study/scaling.csv") as file:
        assert len(list(csv.DictReader(file))) == len(study["timings"])
    assert "1 index: tokenize" in Path("study/scaling.svg").read_text()
    assert not Path("study/scratch").exists()


def _executed(dask_worker):
    return dask_worker.state.executed_count


def test_on_a_scheduler_only_the_counted_workers_work(folder, monkeypatch):
    Path("job.toml").write_text(INDEX)
    monkeypatch.setattr("wsd_dask.cluster.Cluster.cores", 0)
    with Processes(folder) as processes:
        place = {"scheduler": processes.keep(2).address, "output": "study", "repeats": 1}
        with pytest.raises(WsdError, match="needs 3 workers, and the scheduler has 2"):
            wsd_dask.scale("job.toml", workers=[1, 3], **place)
        study = wsd_dask.scale("job.toml", workers=1, **place)
        assert sorted(map(bool, processes.client.run(_executed).values())) == [False, True]
    assert "More workers (1) than cores (0)" in study.warnings[0]


@pytest.mark.parametrize("text", [INDEX + DISCOVER, DISCOVER], ids=["sources", "store"])
def test_a_weak_rehearsal_multiplies_the_corpus(text, folder, cluster):
    Path("job.toml").write_text(text)
    wsd_dask.index("corpus", output="store", window=3)
    before = snapshot("store")
    for copies in (3, 1):
        steps = rehearsal(read_job(JobOptions("job.toml")), folder / "scratch", copies)
        found = [step.call() for step in steps][-1]
        assert found.words["bank"].occurrences == 300 * copies
    assert snapshot("store") == before
    assert not Path("senses").exists()


def test_weak_speedup_is_for_equal_work_and_disagreement_is_found():
    Path("job.toml").write_text(INDEX)
    job = read_job(JobOptions("job.toml"))
    series = [
        scaling._Series(workers, 4, [{("a", "b"): s} for s in seconds], [[{"tokens": workers}]])
        for workers, seconds in ((1, [9, 8, 1]), (4, [10, 10, 10]))
    ]
    _, four = scaling._timings(series, weak=True)
    assert (four.speedup, four.efficiency) == (3.2, 0.8)
    assert scaling._disagreements(job, series, weak=True) == []
    assert "result.tokens is 1, and then 4" in scaling._disagreements(job, series, weak=False)[0]


def test_only_times_and_rounding_may_differ():
    one = {"rows": [{"accuracy": 0.9, "cpu_seconds": 1.0, "count": 5}]}
    assert not list(differences(one, {"rows": [{"accuracy": 0.9 + 1e-9, "count": 5}]}))
    assert len(list(differences(one, {"rows": [{"accuracy": 0.91, "count": 6}, {}]}))) == 3


LATER_STEPS = """
[[step]]
command = "compare"
senses = "senses"
by = "date"
at = 2001-01-01
output = "change"

[[step]]
command = "refine"
senses = "senses"
corpus = "store"
labels = "labels.jsonl"
output = "refined"

[[step]]
command = "tag"
model = "refined"
input = "corpus"
output = "corpus/tags.jsonl"
"""


def test_steps_that_read_results_are_run_once_and_can_be_timed(cluster):
    for year, path in enumerate(sorted(Path("corpus").iterdir()), 2000):
        path.write_text(path.read_text().replace('{"id"', f'{{"date": "{year}-06-01", "id"'))
    wsd_dask.index("corpus", output="store")
    write_labelled(Path("labels.jsonl"))
    Path("job.toml").write_text(DISCOVER.replace("kmeans", "cloze") + LATER_STEPS)
    first = wsd_dask.run("job.toml")
    assert first.steps[-1].result["tags"] == 300
    assert all(step.skipped for step in wsd_dask.run("job.toml").steps)

    before = snapshot("change"), snapshot("refined")
    for step in rehearsal(read_job(JobOptions("job.toml")), Path("scratch").absolute(), 1)[:3]:
        step.call()
    assert (snapshot("change"), snapshot("refined")) == before
    assert any(Path("scratch").rglob("change.csv"))
