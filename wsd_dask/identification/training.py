"""Fitting and cross-validating classifiers on a cluster, a few words to each task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from zlib import crc32

import numpy as np

from wsd_dask.arrays import Ints, groups_of, scramble
from wsd_dask.cluster import Cluster, Future
from wsd_dask.formats.records import Instance
from wsd_dask.identification import ensemble
from wsd_dask.identification.adaptation import adapt_word, bonus_of
from wsd_dask.identification.ensemble import Ensemble
from wsd_dask.identification.examples import (
    Examples,
    examples_of,
    fit_word,
    scores_of,
    with_believed,
)
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.logistic import Regression
from wsd_dask.identification.weights import Weights
from wsd_dask.language.pinyin import installed_dictionary
from wsd_dask.language.reading_rules import CEDICT

FOLDS = 4
NO_FOLD = -1
LEAST_WEIGHT = 0.02
"""A feature that moves no sense's score by this much is not kept."""

_INSTANCES_IN_A_TASK = 5000


def folds_of(instances: Sequence[Instance], seed: int) -> Ints:
    """Instances with one text share a fold.

    Mined ones have `NO_FOLD`, and sit out: they came from the labels of every fold.
    """
    texts = np.array([crc32(each.text.encode()) for each in instances])
    folds = (scramble(texts, seed) % np.uint64(FOLDS)).astype(np.int64)
    return np.where([bool(each.pattern) for each in instances], NO_FOLD, folds)


def _task_of_word(inventory: Inventory, instances: Sequence[Instance]) -> Ints:
    sizes = np.bincount(inventory.labels(instances)[0])
    return np.unique((np.cumsum(sizes) - sizes) // _INSTANCES_IN_A_TASK, return_inverse=True)[1]


def _rows_by_task(inventory: Inventory, instances: Sequence[Instance], task_of: Ints) -> list[Ints]:
    tasks = task_of[inventory.labels(instances)[0]]
    return [np.flatnonzero(tasks == task) for task in range(task_of.max() + 1)]


def train_ensemble(
    cluster: Cluster,
    instances: Sequence[Instance],
    inventory: Inventory,
    *,
    smoothing: float,
    uniform: bool,
) -> Ensemble:
    words = cluster.share(inventory)
    # Instances are data, not descriptors, so they go to the cluster apart from the graph.
    tasks = [
        cluster.share([instances[row] for row in rows.tolist()])
        for rows in _rows_by_task(inventory, instances, _task_of_word(inventory, instances))
    ]
    with cluster.stage("train ensemble"):
        parts = cluster.gather(
            [cluster.submit(ensemble.fit_members, task, words, smoothing) for task in tasks]
        )
    members = [Weights.of([*chain(*member)]) for member in zip(*parts, strict=True)]
    return Ensemble(inventory, members, ensemble.log_priors(instances, inventory, uniform))


@dataclass(frozen=True)
class _MinedSets:
    """One task's share of several sets of mined instances. What they share is there once."""

    examples: Examples | None
    members: list[Ints]  # for each set, its rows of the examples
    senses: list[Ints]

    def of_word(self, number: int, word: int) -> Examples | None:
        if self.examples is None:
            return None
        mined = replace(self.examples[self.members[number]], sense=self.senses[number])
        return mined[mined.target == word] if word in mined.target else None


class LinearTrainer:
    """Encodes each context once, and keeps the examples on the workers for every fit."""

    def __init__(
        self, cluster: Cluster, instances: Sequence[Instance], inputs: Inputs, seed: int = 0
    ) -> None:
        self.cluster, self.inputs, self.folds = cluster, inputs, folds_of(instances, seed)
        self._target, self._sense = inputs.inventory.labels(instances)
        self._inputs = cluster.share(inputs)
        self._task_of = _task_of_word(inputs.inventory, instances)
        self._rows = _rows_by_task(inputs.inventory, instances, self._task_of)
        parts = ([instances[row] for row in rows.tolist()] for rows in self._rows)
        with cluster.stage("read instances"):
            self._examples = [
                cluster.submit(examples_of, cluster.share(part), self._inputs) for part in parts
            ]
            cluster.gather([cluster.submit(len, each) for each in self._examples])
        self._mined: list[Future | None] = [None] * len(self._rows)

    def add_mined(self, sets: Sequence[Sequence[Instance]], with_vectors: bool) -> None:
        """From now on, `fit` and `cross_validate` can name these sets by their numbers."""
        rows = [_rows_by_task(self.inputs.inventory, each, self._task_of) for each in sets]
        for task, own_rows in enumerate(zip(*rows, strict=True)):
            own = [[each[i] for i in some] for each, some in zip(sets, own_rows, strict=True)]
            self._mined[task] = self.cluster.submit(
                _mined_sets, self.cluster.share(own), self._inputs, with_vectors
            )

    def cross_validate(self, with_vectors: bool, mined_by_fold: Sequence[int] = ()) -> Ints:
        """Each instance's sense, by a model that never saw its fold; -1 if it has no fold."""
        answers = np.full(len(self.folds), -1)
        with self.cluster.stage("cross-validate"):
            parts = self.cluster.gather(
                [
                    self.cluster.submit(_validate, *task, with_vectors, tuple(mined_by_fold))
                    for task in self._tasks()
                ]
            )
        answers[np.concatenate(self._rows)] = np.concatenate(parts)
        return answers

    def fit(self, with_vectors: bool = True, mined: int | None = None) -> Linear:
        with self.cluster.stage("train"):
            parts = self.cluster.gather(
                [self.cluster.submit(_fit, *task, with_vectors, mined) for task in self._tasks()]
            )
        words = [word for regressions, _ in parts for word in regressions]
        inputs, bonus = self.inputs if with_vectors else replace(self.inputs, encoder=None), None
        if inputs.rules:
            overruled = sorted({word for _, own in parts for word in own})
            inputs = replace(inputs, rules=replace(inputs.rules, overruled=tuple(overruled)))
        if inputs.builtin:
            labelled = np.zeros(len(words), np.int64)
            np.maximum.at(labelled, self._target, self._sense + 1)
            bonus = bonus_of(inputs.inventory, labelled)
        sparse = Weights.of([(word.keys, word.weights) for word in words])
        dense = np.vstack([word.dense.T for word in words], dtype=np.float32)
        return Linear(inputs, sparse, dense, bonus)

    def _tasks(self) -> Iterator[tuple[Future, Future | None, Ints, Future]]:
        for examples, mined, rows in zip(self._examples, self._mined, self._rows, strict=True):
            yield examples, mined, self.folds[rows], self._inputs


def _mined_sets(sets: list[list[Instance]], inputs: Inputs, with_vectors: bool) -> _MinedSets:
    distinct = {each.id: each for each in chain(*sets)}
    if not distinct:
        return _MinedSets(None, [], [])
    row_of = {name: row for row, name in enumerate(distinct)}
    return _MinedSets(
        examples_of(
            [*distinct.values()], inputs if with_vectors else replace(inputs, encoder=None)
        ),
        [np.array([row_of[each.id] for each in own], np.int64) for own in sets],
        [inputs.inventory.labels(own)[1] for own in sets],
    )


def _with_mined(
    own: Examples, mined: _MinedSets | None, number: int | None, inputs: Inputs, word: int
) -> Examples:
    more = mined.of_word(number, word) if mined and number is not None else None
    if more is None:
        return own
    return with_believed(own, fit_word(own, inputs, inputs.inventory.widths[word]), more)


def _validate(
    examples: Examples,
    mined: _MinedSets | None,
    folds: Ints,
    inputs: Inputs,
    with_vectors: bool,
    mined_by_fold: tuple[int, ...],
) -> Ints:
    examples = examples if with_vectors else examples.without_vectors()
    answers = np.full(len(folds), -1)
    for word, rows in groups_of(examples.target):
        own, own_folds = examples[rows], folds[examples.instance[rows]]
        for fold in range(FOLDS):
            held_out = rows[(own_folds == fold) & (rows < len(folds))]
            if len(held_out):
                training = own[(own_folds != fold) & (own_folds != NO_FOLD)]
                number = mined_by_fold[fold] if mined_by_fold else None
                training = _with_mined(training, mined, number, inputs, word)
                regression = fit_word(training, inputs, inputs.inventory.widths[word])
                answers[held_out] = scores_of(regression, examples[held_out]).argmax(1)
    return answers


def _fit(
    examples: Examples,
    mined: _MinedSets | None,
    folds: Ints,
    inputs: Inputs,
    with_vectors: bool,
    number: int | None,
) -> tuple[list[Regression], list[str]]:
    """Each word's regression, and the dictionary's words that the labels overrule."""
    examples = examples if with_vectors else examples.without_vectors()
    regressions = []
    for word, rows in groups_of(examples.target):
        own = _with_mined(examples[rows], mined, number, inputs, word)
        if inputs.builtin and inputs.inventory.are_readings[word]:
            own_folds = np.full(len(own), NO_FOLD)
            own_folds[: len(rows)] = folds[examples.instance[rows]]
            regression = adapt_word(own, own_folds, inputs, word)
        else:
            regression = fit_word(own, inputs, inputs.inventory.widths[word])
        is_kept = np.abs(regression.weights).max(1) >= LEAST_WEIGHT
        keys, weights = regression.keys[is_kept], regression.weights[is_kept]
        regressions.append(Regression(keys, weights, regression.dense))
    return regressions, _overruled(examples[~examples.is_mined & (examples.objection > 0)])


def _overruled(objecting: Examples) -> list[str]:
    if not len(objecting):
        return []
    totals = np.bincount(objecting.ruled_phrase, objecting.objection * objecting.weight)
    phrases = installed_dictionary().sources[CEDICT].spellings
    return [phrases[number] for number in np.flatnonzero(totals.round(6) >= 1).tolist()]
