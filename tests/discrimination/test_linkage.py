import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score

from wsd_dask.arrays import unit_rows
from wsd_dask.contexts.encoder import Thresholds
from wsd_dask.contexts.space import Space
from wsd_dask.contexts.student import RIDGE, Student
from wsd_dask.discrimination.linkage import cluster

THRESHOLDS = Thresholds(0.82, 0.06, 0.1, 0.015)


def uses(sizes, noise, seed=0):
    """Vectors that share the word's direction, and each add their sense's."""
    random, senses = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    word, *own = random.normal(size=(1 + len(sizes), 400))
    vectors = word + np.array(own)[senses] + noise * random.normal(size=(len(senses), 400))
    return unit_rows(vectors).astype(np.float32), senses


@pytest.mark.parametrize("noise", [1, 1.4, 2])  # cohesions from 0.67 to 0.33, as calibrated
@pytest.mark.parametrize("sizes", [[1], [2], [200], [100, 100], [170, 20, 10]], ids=str)
def test_one_threshold_serves_more_and_less_noise(sizes, noise):
    vectors, senses = uses(sizes, noise)
    assert adjusted_rand_score(senses, cluster(vectors, 0 * senses, THRESHOLDS)) == 1


@pytest.mark.parametrize("count", [1, 2, 5, 6])
def test_as_many_senses_as_are_asked_for_even_of_equal_vectors(count):
    for vectors in uses([3, 3], 1)[0], unit_rows(np.ones((6, 4), np.float32)):
        assert len(set(cluster(vectors, np.zeros(6, int), THRESHOLDS, count))) == count


def test_a_form_alone_makes_no_sense():
    vectors, forms = uses([100, 100], 1)
    vectors = unit_rows(vectors + 0.3 * vectors.mean(axis=0))
    assert cluster(vectors, 0 * forms, THRESHOLDS).any()
    assert not cluster(vectors, forms, THRESHOLDS).any()


def test_a_space_damps_what_varies_within_every_word():
    random, words = np.random.default_rng(0), np.repeat(range(30), 20)
    tense = random.choice([-1, 1], (600, 1))
    vectors = 5 + random.normal(size=(30, 64))[words] + 0.3 * random.normal(size=(600, 64))
    vectors += 1.5 * tense * random.normal(size=64)
    placed = Space.learn(vectors, words).place(vectors)
    cosines, same_word = placed @ placed.T, words == words[:, None]
    same_tense = tense == tense.T
    assert cosines[same_word & ~same_tense].mean() > cosines[~same_word & same_tense].mean() + 0.5


def test_a_student_is_a_ridge_regression_and_knows_its_errors():
    random = np.random.default_rng(0)
    features, vectors = (random.normal(size=(40, size)).astype(np.float32) for size in (60, 8))
    student, left_out = Student.learn(features, vectors)
    expected = Ridge(RIDGE).fit(features, vectors).predict(features + 1)
    np.testing.assert_allclose(student.estimate(features + 1), expected, atol=0.01)
    without_first = Ridge(RIDGE).fit(features[1:], vectors[1:]).predict(features[:1])
    np.testing.assert_allclose(left_out[:1], without_first, atol=0.01)
