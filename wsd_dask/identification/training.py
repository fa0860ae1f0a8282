"""Fitting and cross-validating classifiers on a cluster, a few words to each task."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeVar
from zlib import crc32

import numpy as np

from wsd_dask.arrays import Floats, Ints, scramble
from wsd_dask.cluster import Cluster
from wsd_dask.formats.records import Instance
from wsd_dask.identification import ensemble, logistic
from wsd_dask.identification.ensemble import Ensemble
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.layers import Layers
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.logistic import Examples, Fitted
from wsd_dask.identification.weights import Weights, softmax

T = TypeVar("T")

FOLDS = 4
MINED_WEIGHT = 0.5
"""Of a mined instance, where the mean labelled one has 1."""

_INSTANCES_IN_A_TASK = 5000


def train_ensemble(
    cluster: Cluster,
    instances: Sequence[Instance],
    inventory: Inventory,
    *,
    smoothing: float,
    uniform: bool,
) -> Ensemble:
    tasks = [task.instances for _, task in _tasks(inventory, instances)]
    parts = _run(cluster, "train ensemble", ensemble.fit_members, tasks, inventory, smoothing)
    members = [Weights.of([*chain(*member)]) for member in zip(*parts, strict=True)]
    return Ensemble(inventory, members, ensemble.log_priors(instances, inventory, uniform))


@dataclass(frozen=True)
class _Task:
    instances: list[Instance]
    mined: list[list[Instance]]
    folds: Ints | None = None


def train_linear(
    cluster: Cluster, instances: Sequence[Instance], inputs: Inputs, mined: Sequence[Instance] = ()
) -> Linear:
    """Of ``mined``, only those count that a model without them believes."""
    tasks = [task for _, task in _tasks(inputs.inventory, instances, [mined])]
    fitted = [*chain(*_run(cluster, "train", _fit_words, tasks, inputs))]
    sparse = Weights.of([(word.keys, word.weights) for word in fitted if word.weights.shape[1] > 1])
    return Linear(inputs, sparse, np.vstack([word.dense.T for word in fitted], dtype=np.float32))


def folds_of(instances: Sequence[Instance], seed: int) -> Ints:
    """Instances with one text share a fold."""
    texts = np.array([crc32(each.text.encode()) for each in instances])
    return (scramble(texts, seed) % np.uint64(FOLDS)).astype(np.int64)


def cross_validate(
    cluster: Cluster,
    instances: Sequence[Instance],
    folds: Ints,
    inputs: Inputs,
    mined: Sequence[Sequence[Instance]] = (),
) -> Ints:
    """(trials, instances): each instance's sense, by a model that never saw its fold.

    The first trial has no mining. For each other, ``mined`` has a set for each fold in turn.
    """
    rows, tasks = zip(*_tasks(inputs.inventory, instances, mined), strict=True)
    folded = [replace(task, folds=folds[own]) for own, task in zip(rows, tasks, strict=True)]
    parts = _run(cluster, "cross-validate", _validate, folded, inputs)
    return np.hstack(parts)[:, np.argsort(np.concatenate(rows))]


def _run(
    cluster: Cluster, stage: str, function: Callable[..., T], tasks: Sequence[Any], *common: Any
) -> list[T]:
    """Instances are data, not descriptors, so they go to the cluster apart from the graph."""
    shared = [cluster.share(each) for each in common]
    parts = [cluster.share(task) for task in tasks]
    with cluster.stage(stage):
        return cluster.gather([cluster.submit(function, part, *shared) for part in parts])


def _tasks(
    inventory: Inventory, instances: Sequence[Instance], mined: Sequence[Sequence[Instance]] = ()
) -> Iterator[tuple[Ints, _Task]]:
    """Tasks of whole words, in order, each with the rows of its instances."""
    sets = [instances, *mined]
    targets = [inventory.labels(each)[0] for each in sets]
    sizes = np.bincount(targets[0])
    task_of = (np.cumsum(sizes) - sizes) // _INSTANCES_IN_A_TASK
    for task in np.unique(task_of):
        rows = [np.flatnonzero(task_of[target] == task) for target in targets]
        own, *more = (
            [each[i] for i in some.tolist()] for each, some in zip(sets, rows, strict=True)
        )
        yield rows[0], _Task(own, more)


def _examples(instances: Sequence[Instance], inputs: Inputs) -> tuple[Examples, Ints]:
    """The examples, and the instance that each comes from. The first are the instances as given.

    Text with its own segmentation is also learnt as the segmenter cuts it, for raw text later.
    """
    inventory = inputs.inventory
    twice = [
        row for row, each in enumerate(instances) if each.pieces and inventory.language == "zh"
    ]
    views = [*instances, *(replace(instances[row], pieces=None, tags=None) for row in twice)]
    source = np.array([*range(len(instances)), *twice], np.int64)
    target, sense = inventory.labels(views)
    weight, is_mined = 1 / np.bincount(source)[source], np.array([bool(v.pattern) for v in views])
    parts, order = [], []
    for rows, tokens, occurrences in inventory.located(views):
        layers = Layers(tokens, inventory.language, inputs.dictionary)
        keys, dense = inputs.features.keys(layers, occurrences), inputs.dense(layers, occurrences)
        offsets = inputs.votes(layers, occurrences).sum(0)
        labels = target[rows], sense[rows], weight[rows], is_mined[rows]
        parts.append(Examples(keys, dense, offsets, *labels))
        order.append(rows)
    return Examples.concatenate(parts)[np.argsort(np.concatenate(order))], source


def _fit(own: Examples, inputs: Inputs, word: int) -> Fitted:
    """The labelled instances of each sense get the same total weight; mined ones come on top."""
    senses, labelled = inputs.inventory.widths[word], own[~own.is_mined]
    totals = np.bincount(labelled.sense, labelled.weight, senses)
    balance = np.full(len(own), MINED_WEIGHT)
    balance[~own.is_mined] = totals.sum() / (np.count_nonzero(totals) * totals[labelled.sense])
    return logistic.fit(replace(own, weight=own.weight * balance), inputs.features.weights, senses)


def _refit(
    plain: Fitted, own: Examples, mined: Examples | None, inputs: Inputs, word: int
) -> Fitted:
    """Fit again, with the word's mined examples whose sense the plain model finds likely."""
    if mined is None or not len(mined := mined[mined.target == word]):
        return plain
    belief = softmax(_scores(plain, mined))[np.arange(len(mined)), mined.sense]
    return _fit(Examples.concatenate([own, mined[belief >= 0.5]]), inputs, word)


def _fit_words(task: _Task, inputs: Inputs) -> list[Fitted]:
    examples, _ = _examples(task.instances, inputs)
    mined = _examples(task.mined[0], inputs)[0] if task.mined[0] else None
    owns = ((word, examples[examples.target == word]) for word in np.unique(examples.target))
    return [_refit(_fit(own, inputs, word), own, mined, inputs, word) for word, own in owns]


def _validate(task: _Task, inputs: Inputs) -> Ints:
    assert task.folds is not None
    examples, source = _examples(task.instances, inputs)
    answers = np.zeros((1 + len(task.mined) // FOLDS, len(task.instances)), np.int64)
    for fold in range(FOLDS):
        trials = [_examples(each, inputs)[0] if each else None for each in task.mined[fold::FOLDS]]
        held_out = np.flatnonzero(task.folds == fold)
        for word in np.unique(examples.target[held_out]):
            rows = held_out[examples.target[held_out] == word]
            own = examples[(examples.target == word) & (task.folds[source] != fold)]
            plain = _fit(own, inputs, word)
            models = [plain, *(_refit(plain, own, mined, inputs, word) for mined in trials)]
            answers[:, rows] = [_scores(model, examples[rows]).argmax(1) for model in models]
    return answers


def _scores(fitted: Fitted, examples: Examples) -> Floats:
    senses = fitted.weights.shape[1]
    sparse = Weights.of([(fitted.keys, fitted.weights)]).scores(examples.keys, senses)
    return sparse + examples.dense @ fitted.dense + examples.offsets[:, :senses]
