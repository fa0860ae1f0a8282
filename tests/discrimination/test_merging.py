import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from wsd_dask.arrays import unit_rows
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.discrimination.methods import Method, fit_runs
from wsd_dask.discrimination.rounds import run_here


def cluster_senses(sizes, senses=None):
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    block = Vectors.centre(unit_rows(np.eye(32)[truth] + rng.normal(0, 0.15, (len(truth), 32))))
    clustering = run_here(fit_runs(Method("merge", senses, (0,))), [block]).value.best()
    return truth, clustering.probabilities(block)[0].argmax(axis=0)


@pytest.mark.parametrize("sizes", [[1000], [960, 40], [500, 300, 200], [30, 20], [1]])
def test_it_finds_as_many_senses_as_there_are(sizes):
    truth, found = cluster_senses(sizes)
    assert len(set(found)) == len(sizes)
    assert adjusted_rand_score(truth, found) > 0.95


@pytest.mark.parametrize("senses", [1, 2, 5, 30])
def test_it_gives_as_many_as_are_asked_for(senses):
    assert len(set(cluster_senses([500, 300, 200], senses)[1])) == senses


def test_a_few_outliers_do_not_take_the_place_of_a_sense():
    truth, found = cluster_senses([600, 390, 10], senses=2)
    assert adjusted_rand_score(truth[:990], found[:990]) > 0.95
