from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, v_measure_score

from wsd_dask.evaluation.metrics import Overlap, best_mapping, contingency
from wsd_dask.evaluation.scoring import score_labels

labellings = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=25).map(
    lambda pairs: np.array(pairs).T
)


def overlap(table):
    return Overlap(table.ravel(), table.sum(axis=1), table.sum(axis=0))


@given(labellings)
def test_ari_and_v_measure_equal_scikit_learns(labels):
    assert overlap(contingency(*labels)).ari() == pytest.approx(adjusted_rand_score(*labels))
    expected = v_measure_score(*labels)
    assert overlap(contingency(*labels)).v_measure() == pytest.approx(expected, abs=1e-9)


@given(labellings)
def test_paired_f_equals_a_count_of_pairs(labels):
    gold, found = (
        {(i, j) for i, j in combinations(range(len(side)), 2) if side[i] == side[j]}
        for side in labels
    )
    expected = 2 * len(gold & found) / (len(gold) + len(found)) if gold or found else 1
    assert overlap(contingency(*labels)).paired_f() == pytest.approx(expected)


@given(labellings)
def test_b_cubed_equals_a_mean_over_instances(labels):
    gold, found = labels
    pairs = list(zip(gold, found, strict=True))
    precision = np.mean([(gold[found == cluster] == sense).mean() for sense, cluster in pairs])
    recall = np.mean([(found[gold == sense] == cluster).mean() for sense, cluster in pairs])
    expected = precision, recall, 2 * precision * recall / (precision + recall)
    scores = score_labels("w" * len(gold), gold.astype(str), found.astype(str)).overall
    assert [scores[f"b_cubed_{part}"] for part in ("precision", "recall", "f")] == pytest.approx(
        expected
    )


@given(labellings)
def test_no_one_to_one_mapping_beats_the_best(labels):
    gold, predicted = labels
    mapping = best_mapping(contingency(gold, predicted, (4, 4)))
    best = max((np.array(each)[predicted] == gold).sum() for each in permutations(range(4)))
    assert sorted(mapping) == [0, 1, 2, 3]
    assert (mapping[predicted] == gold).sum() == best


def test_surplus_clusters_take_their_commonest_sense():
    assert best_mapping(np.array([[5, 4, 0], [1, 3, 2]])).tolist() == [0, 0, 1]


def test_huge_counts_do_not_wrap():
    assert overlap(np.array([[3, 1], [1, 3]]) * 10**10).ari() == pytest.approx(0.25)
