import csv
import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

import wsd_dask
from tests.corpora import make_documents, write_jsonl
from wsd_dask import WsdError
from wsd_dask.discrimination import em, rounds
from wsd_dask.evaluation import pseudowords

MODELS = ["cloze", "nb-local", "nb-global", "kmeans", "gaussian"]


@pytest.fixture
def study(cluster, tmp_path):
    def run(pairs="coin-otter", train=None, test=None, **options):
        (tmp_path / "pairs.txt").write_text(pairs)
        return wsd_dask.pseudowords(
            write_jsonl(tmp_path / "train.jsonl", train or make_documents(120)),
            write_jsonl(tmp_path / "test.jsonl", test or make_documents(45, seed=1)),
            **{"pairs": tmp_path / "pairs.txt", "output": tmp_path / "out", "runs": 3, **options},
        )

    return run


def test_the_papers_models_and_the_files(study, tmp_path):
    result = study("coin-otter\nharp-otter-coin\ncoin-unicorn")
    assert [row.model for row in result.summary] == MODELS[1:]
    assert "'unicorn' is not in the training corpus" in result.failed["coin-unicorn"]
    for each in result.pseudowords:
        text = " ".join(document["text"].lower() for document in make_documents(120))
        assert each.train == [text.count(half) for half in each.halves]
    assert min(row.balanced_accuracy for row in result.results if row.model == "gaussian") > 0.95

    saved = json.loads((tmp_path / "out/study.json").read_text())
    rows = list(csv.DictReader((tmp_path / "out/study.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["accuracy"]) for row in rows] == [
        r["accuracy"] for r in saved["results"] + saved["summary"]
    ]
    page = (tmp_path / "out/study.html").read_text()
    assert all(f"Table {number}" in page for number in range(1, 5))
    assert "<svg" in page


def test_swapping_the_halves_leaves_the_clusters_unchanged(study, monkeypatch):
    clusters, tabulate = [], pseudowords.contingency

    def record(halves, decided, shape):
        clusters[-1].append(decided.tolist())
        return tabulate(halves, decided, shape)

    monkeypatch.setattr(pseudowords, "contingency", record)
    rng = np.random.default_rng(0)
    swapped = [
        {
            **each,
            "text": re.sub("(?i)coin|otter", lambda _: rng.choice(["coin", "otter"]), each["text"]),
        }
        for each in make_documents(120)
    ]
    results = []
    for train in (None, swapped):
        clusters.append([])
        results.append(study(train=train, model=MODELS, senses=4))
    assert results[0].pseudowords != results[1].pseudowords
    assert len(clusters[0]) == 2 * 3 * len(MODELS)
    assert clusters[0] == clusters[1]


def test_clusters_are_mapped_on_training_data_only(study):
    exchange = {"coin": "otter", "otter": "coin"}
    test = [
        {"text": re.sub("coin|otter", lambda match: exchange[match[0]], each["text"].lower())}
        for each in make_documents(45, seed=1)
    ]
    assert study(test=test, model="kmeans").summary[0].accuracy < 0.05


def test_a_sweep_varies_only_the_models_that_it_concerns(study, tmp_path):
    result = study(model="nb-local,gaussian", svd="0,4", senses=[2, 5])
    assert [(row.model, row.setting) for row in result.summary] == [
        *(("nb-local", {"senses": senses}) for senses in (2, 5)),
        *(("gaussian", {"senses": senses, "svd": svd}) for senses in (2, 5) for svd in (0, 4)),
    ]
    assert result.summary[3].parameters == 2 * (1 + 2 * 4)
    assert [row.mapping for row in result.summary[:2]] == ["one-to-one", "commonest half"]
    assert "Accuracy by svd" in (tmp_path / "out/study.html").read_text()


@pytest.mark.parametrize(("new", "words"), [(0, "All 20 test"), (9, "20 of the 29 test")])
def test_shared_documents_are_reported(study, tmp_path, new, words):
    test = make_documents(20) + make_documents(new, seed=5)
    assert study(test=test, model="nb-local").shared_documents == 20
    assert words in (tmp_path / "out/study.html").read_text()


def test_first_use_is_charged_to_no_model(study, monkeypatch):
    """A clock that only first use advances stands for imports and loading compiled code."""
    clock, weigh = [0.0], em._weigh

    def slow_at_first(joint):
        clock[0] = 100.0
        return weigh(joint)

    monkeypatch.setattr(em, "_weigh", slow_at_first)
    monkeypatch.setattr(rounds, "time", SimpleNamespace(thread_time=lambda: clock[0]))
    pseudowords._warm_up.cache_clear()
    assert study(model="nb-local").summary[0].cpu_seconds == 0
    assert clock[0] == 100


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "kmeans", "smoothing": 1}, "--smoothing has no effect on kmeans"),
        ({"covariance": "full"}, "Add, for example, --svd 100"),
        ({"pairs": "coin, e-mail"}, "'e-mail' is not one word"),
    ],
)
def test_refusals(study, options, message):
    with pytest.raises(WsdError, match=message):
        study(**options)


def test_proposed_pairs_fit_the_shares(cluster, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", make_documents())
    found = wsd_dask.pairs(
        source, shares="1,2", occurrences=500, count=2, output=tmp_path / "p.txt"
    )
    assert (tmp_path / "p.txt").read_text().split() == list(found.pseudowords)
    assert len({half for name in found.pseudowords for half in name.split("-")}) == 4
    assert all(
        abs(rare / (rare + common) - 1 / 3) <= 0.02 for rare, common in found.pseudowords.values()
    )
