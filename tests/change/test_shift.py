import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from wsd_dask.change.drift import drift_shares
from wsd_dask.change.shift import measure_shift


def documents(random, shares, count, length=8):
    """Each document keeps to one sense, as real ones tend to."""
    senses = random.choice(len(shares), count, p=shares)
    return np.eye(len(shares))[senses] * random.geometric(1 / length, count)[:, None]


def shift(random, *groups):
    counts = [documents(random, *group) for group in groups]
    group = np.repeat(np.arange(len(counts)), [len(each) for each in counts])
    return measure_shift(np.vstack(counts), group, seed=int(random.integers(1000)))


def test_large_groups_give_the_jensen_shannon_distance():
    before, after = [0.7, 0.3, 0.0], [0.3, 0.4, 0.3]
    found = shift(np.random.default_rng(0), (before, 20_000), (after, 5_000))
    assert found.distance == pytest.approx(jensenshannon(before, after, base=2), abs=0.015)
    assert found.p_value < 1e-50


@pytest.mark.parametrize("sizes", [(15, 15), (300, 12), (3000, 3000), (30, 30, 30, 30)])
def test_without_change_p_values_are_not_too_small_and_distances_are_corrected(sizes):
    random = np.random.default_rng(1)
    found = [shift(random, *(([0.6, 0.3, 0.1], size) for size in sizes)) for _ in range(200)]
    p_values = np.array([each.p_value for each in found])
    assert 0.01 <= np.mean(p_values < 0.05) <= 0.09
    assert p_values.min() > 1e-5
    assert np.median([each.distance for each in found]) == 0


@pytest.mark.parametrize("size", [80, 4000])
def test_the_interval_mostly_holds_the_true_distance(size):
    random, before, after = np.random.default_rng(2), [0.8, 0.2], [0.4, 0.6]
    found = [shift(random, (before, size), (after, size)) for _ in range(200)]
    truth = jensenshannon(before, after, base=2)
    assert 0.88 <= np.mean([each.low <= truth <= each.high for each in found]) < 1


def test_many_uses_in_a_few_documents_prove_nothing():
    counts = np.array([[500.0, 0], [400, 0], [0, 500], [0, 600]])
    assert measure_shift(counts, np.array([0, 0, 1, 1]), 0).p_value > 0.1


def test_a_word_that_moves_with_its_peers_has_drifted():
    random = np.random.default_rng(0)
    kind = np.arange(400) % 2
    means = np.eye(32)[kind] + random.normal(0, 0.05, (400, 32))
    movements = np.eye(32)[2 + kind] + random.normal(0, 0.02, (400, 32))
    movements[0], movements[1] = np.eye(32)[9], np.eye(32)[2]  # its own way, and the other kind's
    shares = drift_shares(means, movements)
    assert shares[:2].max() < 0.05
    assert shares[2:].min() > 0.9


def test_a_group_without_the_word_does_not_hide_its_drift():
    random = np.random.default_rng(0)
    movements = np.tile(random.normal(size=3 * 8), (50, 1))
    movements[0, 16:] = 0
    assert drift_shares(random.normal(size=(50, 8)), movements)[0] == pytest.approx(1)
