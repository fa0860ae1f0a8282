"""Lessons on planted vectors, and pins on planted text."""

import numpy as np
import pytest

from wsd_dask.arrays import unit_rows
from wsd_dask.description.queue import lines_to_check
from wsd_dask.discrimination.lessons import SensedVectors, closeness_to_sense, learn
from wsd_dask.tagging.pins import LineLabel, Pins

# Groups 0 and 1 were found as one sense, and group 2 as another.
GROUP = np.repeat([0, 1, 2], [120, 60, 100])
FOUND = (GROUP == 2).astype(int)
_rng = np.random.default_rng(0)
VECTORS = unit_rows(np.eye(40)[GROUP] + 0.15 * _rng.normal(size=(280, 40))).astype(np.float32)
SAMPLE = SensedVectors(VECTORS, np.eye(2, dtype=np.float32)[FOUND])
TYPICAL = np.argsort(-closeness_to_sense(VECTORS, FOUND))


def senses_after(rows, labels):
    rows = np.array(rows)
    is_free = ~np.isin(np.arange(len(SAMPLE)), rows)
    lesson = learn(SAMPLE, is_free, SAMPLE[rows], np.array(labels), 3)
    probabilities = lesson.apply(SAMPLE.vectors, SAMPLE.probabilities)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    return probabilities.argmax(axis=1)


@pytest.mark.parametrize(("group", "count"), [(1, 3), (1, 60), (0, 100)])
def test_a_distinct_part_leaves_the_rest_of_its_sense_however_typical_it_is(group, count):
    after = senses_after(np.flatnonzero(group == GROUP)[:count], [2] * count)
    assert (after == np.where(group == GROUP, 2, FOUND)).mean() > 0.97


def test_correcting_only_errors_does_not_empty_a_sense():
    strays = TYPICAL[FOUND[TYPICAL] == 1][-5:]
    assert (senses_after(strays, [0] * 5) == FOUND).mean() > 0.9


def test_moving_the_most_typical_line_moves_its_sense_unless_another_is_confirmed():
    first, second = TYPICAL[FOUND[TYPICAL] == 1][:2]
    assert (senses_after([first], [2])[GROUP == 2] == 2).all()
    assert (senses_after([first, second], [2, 1])[GROUP == 2] == 1).mean() > 0.7


def test_the_queue_goes_where_no_label_is_and_to_doubtful_and_stray_lines():
    is_pinned = np.isin(np.arange(280), [0, 1, 2, 200, 201, 202])
    closeness = np.arange(280) / 280
    queue = lines_to_check(VECTORS, np.ones(280), closeness, is_pinned, [])
    assert GROUP[queue[0]] == 1
    assert queue[4::5] == [3, 4, 5, 6]
    assert len(set(queue)) == 20
    assert not is_pinned[queue].any()
    doubted = np.where(np.arange(280) % 10 == 9, 0.5, 1)
    typical, *telling = lines_to_check(VECTORS, doubted, closeness, is_pinned, [7])[:4]
    assert (typical, set(doubted[telling])) == (7, {0.5})


LEFT, RIGHT = "It rained for a week, and the ", " of the river gave way at last."


@pytest.mark.parametrize(
    ("word", "left", "right", "expected"),
    [
        ("bank", LEFT.replace(" ", "\n").strip(), RIGHT.strip(), 0),
        ("bank", "Long before. " + LEFT, RIGHT[:-9], 0),
        ("bank", LEFT, " shut.", -1),
        ("bank", "and the ", " of the", -1),  # too little to be sure of
        ("bank", "", "", -1),
        ("bank", "a ", " shut", 1),
        ("bank", "then a ", " shut", -1),
        ("shore", LEFT, RIGHT, -1),
    ],
)
def test_a_line_is_known_by_its_text(word, left, right, expected):
    labels = [
        LineLabel("bank", "", LEFT, "bank", RIGHT),
        LineLabel("bank", "", "a", "bank", "shut"),
    ]
    assert Pins(labels, ["bank", "shore"]).number_of(word, left, right) == expected
