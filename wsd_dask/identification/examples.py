"""Labelled instances as arrays, and the fit of one word's regression to them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import softmax

from wsd_dask.arrays import Bools, Columns, Floats, Ints
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.formats.records import Instance
from wsd_dask.identification import logistic
from wsd_dask.identification.keyed import KeyedText
from wsd_dask.identification.linear import Inputs
from wsd_dask.identification.logistic import Regression
from wsd_dask.identification.templates import BIAS
from wsd_dask.identification.voting import PHRASE_VOTERS, RuleVoter, Voting
from wsd_dask.language.reading_rules import CEDICT, KNOWN_WORD, NEUTRAL

MINED_WEIGHT = 0.5
"""Of a mined instance, where the mean labelled one has 1."""

LABELS_AGAINST_A_NEUTRAL_TONE = 6
"""With ``neutral_wins``, so many labels overrule one in a word. Any other reading takes one."""


@dataclass(frozen=True)
class Examples(Columns):
    keys: Ints  # (examples, features)
    vectors: Floats  # (examples, dimensions)
    phrase_votes: Floats  # (examples, senses)
    builtin_votes: Floats  # (examples, senses)
    ruled_phrase: Ints  # the phrase of CC-CEDICT whose rule the label contradicts
    objection: Floats  # how far that goes towards overruling it, which takes 1 in all
    is_whole_word: Bools  # whether the target is all of its host
    instance: Ints  # the first examples are the instances, in order
    target: Ints
    sense: Ints
    weight: Floats
    is_mined: Bools

    def without_vectors(self) -> "Examples":
        return replace(self, vectors=self.vectors[:, :0])


def examples_of(instances: Sequence[Instance], inputs: Inputs) -> Examples:
    """Text that comes segmented is also learnt as the segmenter cuts it, for raw text later."""
    inventory = inputs.inventory
    twice = [
        row for row, each in enumerate(instances) if each.pieces and inventory.language == "zh"
    ]
    views = [*instances, *(replace(instances[row], pieces=None, tags=None) for row in twice)]
    source = np.array([*range(len(instances)), *twice], np.int64)
    target, sense = inventory.labels(views)
    weight, is_mined = 1 / np.bincount(source)[source], np.array([bool(v.pattern) for v in views])
    parts, order = [], []
    for rows, tokens, found in inventory.located(views):
        text = inputs.keyed(tokens)
        keys = inputs.features.keys(text, found)
        vectors = inputs.vectors(text, found)
        votes = _votes(inputs, text, found, sense[rows])
        labels: tuple[Any, ...] = (
            source[rows],
            target[rows],
            sense[rows],
            weight[rows],
            is_mined[rows],
        )
        start, stop = text.unit_spans(found)
        is_whole = stop - start == text.unit_starts[found.stop] - text.unit_starts[found.first]
        parts.append(Examples(keys, vectors, *votes, is_whole, *labels))
        order.append(rows)
    return Examples.concatenate(parts)[np.argsort(np.concatenate(order))]


def _votes(
    inputs: Inputs, text: KeyedText, found: Occurrences, sense: Ints
) -> tuple[Floats, Floats, Ints, Floats]:
    """Those four fields of `Examples`."""
    by_phrases, by_builtin = np.zeros((2, len(found), inputs.inventory.most_senses))
    phrase, objection = np.zeros(len(found), np.int64), np.zeros(len(found))
    if inputs.dictionary:
        voting = Voting(inputs.inventory, inputs.dictionary.syllables, PHRASE_VOTERS)
        voting.add_to(by_phrases, text, found)
    if inputs.builtin and (builtin := inputs.voting()):
        builtin.add_to(by_builtin, text, found)
    if inputs.rules:
        voter, at = RuleVoter(inputs.rules), voting.places(text, found)
        (ruled,) = replace(voting, voters=[voter]).by_voter(text, found)
        rule, phrase = voter.rulings(text).rule[at], text.votes.phrase[CEDICT, at].astype(np.int64)
        is_neutral = (rule == NEUTRAL) & inputs.rules.neutral_wins
        strength = (rule == KNOWN_WORD) + is_neutral / LABELS_AGAINST_A_NEUTRAL_TONE
        objection = strength * (ruled[np.arange(len(found)), sense] == 0)
    return by_phrases, by_builtin, phrase, objection


def fit_word(own: Examples, inputs: Inputs, senses: int) -> Regression:
    """The labelled instances of each sense get the same total weight; mined ones come on top."""
    labelled = own[~own.is_mined]
    totals = np.bincount(labelled.sense, labelled.weight, senses)
    balance = np.full(len(own), MINED_WEIGHT)
    balance[~own.is_mined] = totals.sum() / (np.count_nonzero(totals) * totals[labelled.sense])
    offsets, weight = own.phrase_votes[:, :senses], own.weight * balance
    # What all the word's vectors share would only be a second bias, and a far freer one.
    centre = own.vectors.sum(0) / max(1, len(own))
    values, vectors = inputs.features.weights, own.vectors - centre
    regression = logistic.fit(own.keys, values, vectors, offsets, own.sense, weight)
    regression.weights[np.isin(regression.keys, own.keys[:1, BIAS])] -= centre @ regression.dense
    return regression


def scores_of(regression: Regression, examples: Examples) -> Floats:
    """(examples, senses), with the phrase lists' votes."""
    scores = regression.scores(examples.keys, examples.vectors)
    return scores + examples.phrase_votes[:, : scores.shape[1]]


def with_believed(own: Examples, plain: Regression, mined: Examples) -> Examples:
    """A word's examples, and those mined ones whose sense its plain regression finds likely."""
    belief = softmax(scores_of(plain, mined), axis=1)[np.arange(len(mined)), mined.sense]
    return Examples.concatenate([own, mined[belief >= 0.5]])
