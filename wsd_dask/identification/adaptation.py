"""Learning a user's readings on top of the built-in model, without unlearning ordinary text.

A labelled set may mark only a character's odd readings, or only the built-in model's mistakes. So
the user's own regression counts only for a word whose labels show that it does no harm. Labels that
are still read wrongly are then learnt by the features that few other uses share.
"""

from dataclasses import replace

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.identification import logistic
from wsd_dask.identification.examples import Examples, fit_word
from wsd_dask.identification.features import ABSENT
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.linear import Inputs
from wsd_dask.identification.logistic import Regression
from wsd_dask.identification.templates import NARROW
from wsd_dask.language.scripts import simplified

LEAST_USUAL_LABELS = 8
"""Of the built-in model's commonest reading. With fewer, harm to ordinary text would not show."""

_LEAST_AGREEMENT = 0.8  # with the built-in model: less suggests that its mistakes were picked out
_TOLERANCE = 0.02  # of the mean recall of the senses
_UNLABELLED_BONUS = 6.0


def bonus_of(inventory: Inventory, labelled: Ints) -> Floats:
    """(words, senses). Labels say nothing against a reading that none of them has."""
    return _UNLABELLED_BONUS * (np.arange(inventory.most_senses) >= labelled[:, None])


def adapt_word(own: Examples, folds: Ints, inputs: Inputs, word: int) -> Regression:
    """``folds`` has one for each example, or -1 for those that are never held out."""
    senses, labelled = int(inputs.inventory.widths[word]), int(own.sense.max()) + 1
    votes = own.builtin_votes[:, :senses]
    votes = votes + (votes > 0) * _UNLABELLED_BONUS * (np.arange(senses) >= labelled)
    dense = np.zeros((own.vectors.shape[1], senses))
    regression = Regression(own.keys[:0, 0], np.zeros((0, senses)), dense)
    assert inputs.builtin is not None
    usual = inputs.builtin.inventory.commonest.get(simplified(inputs.inventory.words[word]))
    if usual is None:  # the built-in model only looks this word up, so its vote must be outweighed
        own = replace(own, phrase_votes=votes)
        is_fair = _has_enough(own[folds >= 0], int(votes.sum(0).argmax()))
    else:
        names, shown = inputs.inventory.senses[word], own[folds >= 0]
        is_fair = usual in names and _has_enough(shown, names.index(usual)) and _agrees(shown)
    if is_fair and _does_no_harm(own, folds, votes, inputs):
        regression = _widened(fit_word(own, inputs, labelled), senses)
    is_labelled = ~own.is_mined
    own, votes = own[is_labelled], votes[is_labelled]
    # First the longer word that holds the target, so that a correction goes for all its uses.
    for families in (("host",), NARROW):
        scores = votes + regression.scores(own.keys, own.vectors)
        if (scores.argmax(1) != own.sense).any():
            regression = _added(regression, _fit_narrowly(own, scores, inputs, families))
    return regression


def _has_enough(labelled: Examples, usual: int) -> bool:
    """Of the usual sense, and any of another."""
    is_usual = labelled.sense == usual
    return bool(labelled.weight[is_usual].sum() >= LEAST_USUAL_LABELS and not is_usual.all())


def _agrees(labelled: Examples) -> bool:
    return bool(np.mean(labelled.builtin_votes.argmax(1) == labelled.sense) >= _LEAST_AGREEMENT)


def _does_no_harm(own: Examples, folds: Ints, votes: Floats, inputs: Inputs) -> bool:
    labelled, scores = int(own.sense.max()) + 1, votes.copy()
    for fold in np.unique(folds[folds >= 0]):
        regression = fit_word(own[(folds != fold) & (folds >= 0)], inputs, labelled)
        held_out = own[folds == fold]
        scores[folds == fold, :labelled] += regression.scores(held_out.keys, held_out.vectors)

    def mean_recall(scores: Floats) -> float:
        sense = own.sense[folds >= 0]
        right = np.bincount(sense, scores[folds >= 0].argmax(1) == sense)
        counts = np.bincount(sense)
        return float(np.mean(right[counts > 0] / counts[counts > 0]))

    return mean_recall(scores) >= mean_recall(votes) - _TOLERANCE


def _fit_narrowly(
    own: Examples, scores: Floats, inputs: Inputs, kept: tuple[str, ...]
) -> Regression:
    features = inputs.features
    families = [feature.family for feature in features.features]
    keys = own.keys * np.isin(families, kept)
    # A host that is the target alone is no narrower than the target.
    keys[own.is_whole_word, families.index("host")] = ABSENT
    nothing = own.vectors[:, :0]
    return logistic.fit(keys, features.weights, nothing, scores, own.sense, own.weight)


def _widened(regression: Regression, senses: int) -> Regression:
    padding = (0, 0), (0, senses - regression.weights.shape[1])
    weights, dense = np.pad(regression.weights, padding), np.pad(regression.dense, padding)
    return replace(regression, weights=weights, dense=dense)


def _added(general: Regression, narrow: Regression) -> Regression:
    keys, places = np.unique(np.concatenate([general.keys, narrow.keys]), return_inverse=True)
    weights = np.zeros((len(keys), general.weights.shape[1]))
    np.add.at(weights, places, np.concatenate([general.weights, narrow.weights]))
    return replace(general, keys=keys, weights=weights)
