import numpy as np
import pytest
from sklearn import metrics

from wsd_dask.evaluation.scoring import score_labels


def sample(seed, size=600):
    """Three words with skewed senses, and predictions that are right 80% of the time."""
    random = np.random.default_rng(seed)
    words = random.choice(["x", "y", "z"], size, p=[0.6, 0.3, 0.1])
    gold = random.choice(3, size, p=[0.7, 0.2, 0.1])
    predicted = (gold + random.choice(3, size, p=[0.8, 0.1, 0.1])) % 3
    return words, gold.astype(str), predicted.astype(str)


def test_figures_equal_scikit_learns():
    words, gold, predicted = sample(0)
    scores = score_labels(words, gold, predicted).overall
    parts = [(gold[words == word], predicted[words == word]) for word in "xyz"]
    for name, oracle in [
        ("accuracy", metrics.accuracy_score),
        ("ari", metrics.adjusted_rand_score),
        ("v_measure", metrics.v_measure_score),
    ]:
        each = [oracle(*part) for part in parts]
        assert scores[name] == pytest.approx(np.average(each, weights=[len(g) for g, _ in parts]))
        assert scores[f"macro_{name}"] == pytest.approx(np.mean(each))
    balanced = np.mean([metrics.balanced_accuracy_score(*part) for part in parts])
    assert scores["balanced_accuracy"] == pytest.approx(balanced)
    assert scores["rare_recall"] == pytest.approx((gold == predicted)[gold != "0"].mean())


def test_baselines_equal_the_systems_that_they_stand_for():
    words, gold, predicted = sample(1)
    baselines = score_labels(words, gold, predicted).baselines
    commonest = score_labels(words, gold, ["0"] * len(gold)).overall
    apart = score_labels(words, gold, [f"c{n}" for n in range(len(gold))]).overall
    assert baselines["majority"] == pytest.approx(commonest)
    assert baselines["singletons"] == pytest.approx(apart)
    assert baselines["random"]["accuracy"] == pytest.approx(1 / 3, abs=0.02)


def test_clusters_are_matched_one_to_one():
    scores = score_labels("wwwwww", "aaaabb", "112233", clusters=True)
    assert scores.overall["accuracy"] == pytest.approx(4 / 6)
    assert scores.overall["rare_recall"] == 1
    assert scores.words["w"]["confusion"] == {"a": {"1": 2, "2": 2}, "b": {"3": 2}}
    assert scores.words["w"]["mapping"]["3"] == "b"


@pytest.mark.parametrize("clusters", [False, True])
def test_no_answer_is_never_right(clusters):
    scores = score_labels("wwwv", "aaba", [None, None, "b", None], clusters=clusters).overall
    assert scores["accuracy"] == scores["one_to_one_accuracy"] == 0.25


def test_rare_recall_is_undefined_with_one_sense():
    scores = score_labels("ww", "aa", "aa", resamples=10)
    assert scores.overall["rare_recall"] is scores.words["w"]["rare_recall"] is None
    assert "rare_recall" not in scores.intervals


def test_intervals_are_as_wide_as_the_spread_between_samples():
    estimates = [score_labels(*sample(seed)).overall for seed in range(150)]
    intervals = score_labels(*sample(0), resamples=1000).intervals
    for name in (
        "accuracy",
        "balanced_accuracy",
        "rare_recall",
        "ari",
        "paired_f",
        "v_measure",
        "b_cubed_f",
    ):
        low, high = intervals[name]
        assert low < estimates[0][name] < high
        assert high - low == pytest.approx(3.92 * np.std([e[name] for e in estimates]), rel=0.25)


def test_the_seed_decides_and_the_order_does_not():
    columns = sample(2)
    scores = score_labels(*columns, resamples=50)
    assert scores == score_labels(*(column[::-1] for column in columns), resamples=50)
    assert scores.intervals != score_labels(*columns, resamples=50, seed=1).intervals
