"""The naive Bayes ensemble of Liu et al. (2010)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.formats.records import Instance
from wsd_dask.identification.features import ABSENT, Feature, FeatureSet, word_atoms
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.keyed import KeyedText
from wsd_dask.identification.keyed_tokens import KeyedTokens
from wsd_dask.identification.weights import Weights
from wsd_dask.language.tokens import Tokens

WINDOWS = (3, 5, 7, 9, 11, 13, 15)
_HEAVY = 3.0


@cache
def _features() -> tuple[FeatureSet, Floats]:
    """Table 1, nearest first, and (members, features) weights that are 0 outside the window."""
    features = [Feature(f"word{at:+d}", word_atoms(at, at), _HEAVY) for at in range(-3, 4)]
    for reach in range(1, max(WINDOWS) + 1):
        features += [Feature("content word", (("content", at),)) for at in (-reach, reach)]
        for at in (1 - reach, reach):
            features.append(Feature("bigram", (("word", at - 1), ("word", at))))
            features.append(Feature("POS bigram", (("tag", at - 1), ("tag", at))))
    reaches = np.array([max(abs(at) for _, at in feature.atoms) for feature in features])
    every = FeatureSet(features)
    weights = every.weights * (reaches <= np.array(WINDOWS)[:, None])
    weights[0, [feature.family == "bigram" for feature in features]] *= _HEAVY
    return every, weights


def _distinct_keys(text: KeyedText, occurrences: Occurrences) -> Ints:
    """A feature is present or not, so only its nearest appearance stays."""
    keys = _features()[0].keys(text, occurrences)
    order = np.argsort(keys, axis=1, kind="stable")
    ordered = np.take_along_axis(keys, order, 1)
    rows, places = np.nonzero(ordered[:, 1:] == ordered[:, :-1])
    keys[rows, order[rows, places + 1]] = ABSENT
    return keys


@dataclass(frozen=True)
class Ensemble:
    inventory: Inventory
    members: list[Weights]  # each feature's weight times its log probability
    log_priors: Floats  # (words, senses)

    def keyed(self, tokens: Tokens) -> KeyedText:
        return KeyedTokens(tokens, self.inventory.language)

    def log_posteriors(self, text: KeyedText, occurrences: Occurrences) -> Floats:
        """Equation 1, normalized: (members, occurrences, senses)."""
        from scipy.special import log_softmax

        keys, priors = _distinct_keys(text, occurrences), self.log_priors[occurrences.target]
        joint = [
            priors + member.scores(keys[:, weights > 0], priors.shape[1])
            for member, weights in zip(self.members, _features()[1], strict=True)
        ]
        return log_softmax(np.array(joint), axis=2)

    def decide(self, text: KeyedText, occurrences: Occurrences) -> tuple[Ints, Floats]:
        """The majority's senses, and the members' mean (occurrences, senses) posteriors."""
        logs = self.log_posteriors(text, occurrences)
        votes = (logs.argmax(2)[..., None] == np.arange(logs.shape[2])).sum(0)
        leads = votes == votes.max(1, keepdims=True)
        return np.where(leads, logs.sum(0), -np.inf).argmax(1), np.exp(logs).mean(0)

    def margins(
        self, text: KeyedText, occurrences: Occurrences, chosen: Ints, rival: Ints
    ) -> Floats:
        """(occurrences, features) in log odds, as a mean over the members."""
        keys = _distinct_keys(text, occurrences)
        margins = np.zeros(keys.shape)
        for member, weights in zip(self.members, _features()[1], strict=True):
            margins[:, weights > 0] += member.margins(keys[:, weights > 0], chosen, rival)
        return margins / len(WINDOWS)

    def describe(self, text: KeyedText, occurrences: Occurrences, clues: Ints) -> list[str]:
        return _features()[0].describe(text, occurrences, clues)


def fit_members(
    instances: Sequence[Instance], inventory: Inventory, smoothing: float
) -> list[list[tuple[Ints, Floats]]]:
    """For each member and each of the instances' words, keys and their (keys, senses) weights."""
    target, sense = inventory.labels(instances)
    keys = np.zeros((len(instances), len(_features()[0].features)), np.uint64)
    for rows, tokens, occurrences in inventory.located(instances):
        keys[rows] = _distinct_keys(KeyedTokens(tokens, inventory.language), occurrences)
    words = [(target == word, inventory.widths[word]) for word in np.unique(target)]
    return [
        [_fit_member(keys[own], sense[own], senses, weights, smoothing) for own, senses in words]
        for weights in _features()[1]
    ]


def _fit_member(
    keys: Ints, sense: Ints, senses: int, weights: Floats, smoothing: float
) -> tuple[Ints, Floats]:
    """Equation 2."""
    rows, columns = np.nonzero((keys != ABSENT) & (weights > 0))
    distinct, numbers = np.unique(keys[rows, columns], return_inverse=True)
    counts = np.bincount(numbers * senses + sense[rows], minlength=len(distinct) * senses)
    smoothed = counts.reshape(-1, senses) + smoothing
    weight_of_key = np.zeros((len(distinct), 1))
    weight_of_key[numbers, 0] = weights[columns]
    return distinct, weight_of_key * np.log(smoothed / smoothed.sum(0))


def log_priors(instances: Sequence[Instance], inventory: Inventory, uniform: bool) -> Floats:
    counts = np.zeros((len(inventory.words), inventory.widths.max()))
    np.add.at(counts, inventory.labels(instances), 1)
    shares = np.sign(counts) if uniform else counts
    with np.errstate(divide="ignore"):
        return np.log(shares / shares.sum(1, keepdims=True))
