from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from wsd_dask.formats.records import Instance
from wsd_dask.identification import selection
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.linear import Inputs
from wsd_dask.identification.training import FOLDS, folds_of, train_linear


def bank(before, after, sense, pattern=None):
    text, start = f"{before} bank {after}", len(before) + 1
    return Instance(text, "bank", text, start, start + 4, sense, pattern=pattern)


LABELLED = [bank("savings", f"loan{n}", "firm") for n in range(8)]
LABELLED += [bank("muddy", f"reed{n}", "side") for n in range(4)]
INPUTS = Inputs(Inventory.of(LABELLED, "en"), None, None)


def test_only_mined_instances_that_the_model_believes_are_learnt(cluster):
    def features(*mined):
        return len(train_linear(cluster, LABELLED, INPUTS, mined).sparse.widths)

    doubted = bank("savings", "otter", "side", "a pattern")
    believed = replace(doubted, text="muddy bank otter", start=6, end=10)
    assert features() == features(doubted) < features(believed)


@pytest.mark.parametrize(
    ("wrong_with_3", "wrong_with_2", "chosen"),
    [([8], [], 2), ([8], [0, 1, 2], 3), ([8, 9], [0, 1, 2], None)],
)
def test_mining_must_raise_rare_recall_and_keep_accuracy(
    cluster, monkeypatch, wrong_with_3, wrong_with_2, chosen
):
    answers = np.tile(INPUTS.inventory.labels(LABELLED)[1], (3, 1))
    for row, wrong in zip(answers, ([8, 9], wrong_with_3, wrong_with_2), strict=True):
        row[wrong] ^= 1
    monkeypatch.setattr(selection, "cross_validate", lambda *_: answers)
    subsets = []
    miner = SimpleNamespace(
        labelled=LABELLED,
        quota=lambda ngram, ratio, rows: subsets.append(rows),
        mine=lambda cluster, quotas, seed: [SimpleNamespace(instances=[]) for _ in quotas],
    )
    _, trials = selection.train_with_corpus(cluster, LABELLED, INPUTS, miner, [(3, 1), (2, 1)], 0)
    assert [trial.ngram for trial in trials if trial.chosen] == [chosen]
    for fold in range(FOLDS):
        assert not subsets[fold][folds_of(LABELLED, 0) == fold].any()
