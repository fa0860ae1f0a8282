import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import wsd_dask
from wsd_dask.formats.records import Instance
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.linear import Inputs
from wsd_dask.identification.selection import train_with_corpus
from wsd_dask.identification.training import FOLDS, LinearTrainer, folds_of


def bank(before, after, sense, pattern=None):
    text, start = f"{before} bank {after}", len(before) + 1
    return Instance(text, "bank", text, start, start + 4, sense, pattern=pattern)


LABELLED = [bank("savings", f"loan{n}", "firm") for n in range(8)]
LABELLED += [bank("muddy", f"reed{n}", "side") for n in range(4)]
INPUTS = Inputs(Inventory.of(LABELLED, "en"))


def test_only_mined_instances_that_the_model_believes_are_learnt(cluster):
    doubted = bank("savings", "otter", "side", "a pattern")
    believed = bank("muddy", "otter", "side", "a pattern")
    trainer = LinearTrainer(cluster, LABELLED, INPUTS)
    trainer.add_mined([[doubted], [believed]], with_vectors=False)
    plain, with_doubted, with_believed = (
        set(trainer.fit(mined=number).sparse.table.keys.tolist()) for number in (None, 0, 1)
    )
    assert plain == with_doubted
    assert with_believed - plain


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
    trainer, in_turn = LinearTrainer(cluster, LABELLED, INPUTS), iter(answers)
    monkeypatch.setattr(trainer, "cross_validate", lambda *_: next(in_turn))
    miner = SimpleNamespace(
        quota=lambda ngram, ratio, rows: None,
        mine=lambda cluster, quotas, seed: [SimpleNamespace(instances=[]) for _ in quotas],
    )
    _, tried = train_with_corpus(trainer, LABELLED, miner, [(3, 1), (2, 1)], 0)
    assert [use.ngram for use in tried if use.chosen] == [chosen]


def noise(count):
    """Senses drawn at random, in contexts that share no word."""
    draw = random.Random(0)
    senses = draw.choices(["firm", "side"], [2, 1], k=count)
    return [bank(f"a{n}x b{n}x", f"c{n}x d{n}x", sense) for n, sense in enumerate(senses)]


def test_nothing_leaks_between_folds(cluster):
    """Any leak would give a sense away: by a repeated text, a mined copy or a mined pattern."""
    labelled = noise(120)
    repeats = [replace(each, id=f"again {each.id}") for each in labelled]
    copies = [
        replace(each, id=f"mined {each.id}", text=f"{each.text} too", pattern="earlier")
        for each in labelled
    ]
    corpus = [f"{each.text} is here, number {n}." for each in labelled for n in range(3)]
    result = wsd_dask.train([*labelled, *repeats, *copies], corpus=corpus, cloze=False, ratio=5)
    assert any(use.mined for use in result.trials)
    assert max(use.accuracy for use in result.trials) < 0.75
    # A model that has seen them does know them all.
    assert result.model.answers(labelled) == [each.sense for each in labelled]


def test_a_folds_answers_do_not_depend_on_its_labels(cluster):
    draw = random.Random(1)
    labelled = [
        bank(f"w{draw.randrange(9)}", f"w{draw.randrange(9)} n{n}", draw.choice(["firm", "side"]))
        for n in range(80)
    ]
    folds, inputs = folds_of(labelled, 0), Inputs(Inventory.of(labelled, "en"))
    before = LinearTrainer(cluster, labelled, inputs).cross_validate(False)
    for fold in range(FOLDS):
        flipped = [
            replace(each, sense={"firm": "side", "side": "firm"}[each.sense])
            if own == fold
            else each
            for each, own in zip(labelled, folds, strict=True)
        ]
        after = LinearTrainer(cluster, flipped, inputs).cross_validate(False)
        assert (after == before)[folds == fold].all()
        assert (after != before)[folds != fold].any()


class Logging(wsd_dask.TextEncoder):
    def __init__(self, log):
        self.log = str(log)

    def embed(self, snippets):
        with open(self.log, "a") as log:
            log.writelines(snippets.left + snippets.keyword + snippets.right + "\n")
        return np.array([["muddy" in left, "muddy" not in left] for left in snippets.left])


def test_each_context_is_encoded_once(cluster, tmp_path):
    corpus = [f"The muddy bank reed{n % 4} grew {n} times." for n in range(12)]
    result = wsd_dask.train(LABELLED, corpus=corpus, encoder=Logging(tmp_path / "log"), ratio=2)
    assert len(result.trials) == 4
    seen = (tmp_path / "log").read_text().splitlines()
    assert len(seen) == len(set(seen)) > len(LABELLED)
