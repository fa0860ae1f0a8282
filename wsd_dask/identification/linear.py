"""The default model: logistic regression on words, characters, dictionaries and vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.encoder import VectorEncoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.characters import BuiltinVoter, CharacterReader
from wsd_dask.identification.features import FeatureSet
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.keyed import KeyedCharacters, KeyedText
from wsd_dask.identification.keyed_tokens import KeyedTokens
from wsd_dask.identification.templates import feature_set
from wsd_dask.identification.voting import (
    PHRASE_VOTERS,
    RuleVoter,
    Voter,
    Voting,
    with_other_readings,
)
from wsd_dask.identification.weights import Weights
from wsd_dask.language.kernels import optional_kernel
from wsd_dask.language.pinyin import Dictionary, installed_dictionary
from wsd_dask.language.reading_rules import ReadingRules
from wsd_dask.language.segmented import Segmented
from wsd_dask.language.tokens import Tokens


@dataclass(frozen=True)
class Inputs:
    """How an occurrence becomes what the classifier sees.

    A model of readings has ``rules``, or a ``builtin`` model that brings its own. One of format 1
    has neither, and holds a copy of the dictionary.
    """

    inventory: Inventory
    encoder: VectorEncoder[Any] | None = None
    rules: ReadingRules | None = None
    builtin: "Linear | None" = None
    copied_dictionary: Dictionary | None = None

    @classmethod
    def of(
        cls,
        inventory: Inventory,
        encoder: VectorEncoder[Any] | None = None,
        builtin: "Linear | None" = None,
        neutral_wins: bool = False,
    ) -> "Inputs":
        """For a new model."""
        if not any(inventory.are_readings):
            return cls(inventory, encoder)
        inventory = with_other_readings(inventory, builtin.inventory if builtin else None)
        return cls(inventory, encoder, None if builtin else ReadingRules((), neutral_wins), builtin)

    @property
    def dictionary(self) -> Dictionary | None:
        return installed_dictionary() if self.rules or self.builtin else self.copied_dictionary

    @cached_property
    def features(self) -> FeatureSet:
        return feature_set(self.inventory.language, self.dictionary is not None)

    def keyed(self, tokens: Tokens) -> KeyedText:
        if not (self.rules or self.builtin):
            return KeyedTokens(tokens, self.inventory.language, self.dictionary)
        segmented = Segmented.of_tokens(tokens, self.inventory.tools)
        return KeyedCharacters(segmented, self.dictionary, tokens)

    def vectors(self, text: KeyedText, found: Occurrences) -> Floats:
        """(occurrences, dimensions)."""
        if self.encoder is None:
            return np.zeros((len(found), 0), np.float32)
        if "cutter" not in text.kept:
            assert text.tokens is not None
            text.kept["cutter"] = self.encoder.cutter(text.tokens)
        return self.encoder.vectors(text.kept["cutter"](found))

    def voting(self, bonus: Floats | None = None) -> Voting | None:
        if self.builtin:
            reader = self.builtin.reader
            return Voting(self.inventory, reader.syllables, [BuiltinVoter(reader)], bonus)
        if self.dictionary is None:
            return None
        rules: list[Voter] = [RuleVoter(self.rules)] if self.rules else []
        return Voting(self.inventory, self.dictionary.syllables, [*PHRASE_VOTERS, *rules])


@dataclass(frozen=True)
class Linear:
    inputs: Inputs
    sparse: Weights
    dense: Floats  # (senses of all words, dimensions)
    bonus: Floats | None = None  # see `adaptation.bonus_of`

    def __reduce__(self) -> tuple[Any, ...]:
        """What is cached refers to the installed dictionary, which each process has anyway."""
        return Linear, (self.inputs, self.sparse, self.dense, self.bonus)

    @property
    def inventory(self) -> Inventory:
        return self.inputs.inventory

    @cached_property
    def reader(self) -> CharacterReader:
        inputs = self.inputs
        dictionary = inputs.dictionary or installed_dictionary()
        builtin = inputs.builtin.reader if inputs.builtin else None
        return CharacterReader(self, dictionary, inputs.rules, builtin)

    @cached_property
    def _voting(self) -> Voting | None:
        return self.inputs.voting(self.bonus)

    def keyed(self, tokens: Tokens) -> KeyedText:
        return self.inputs.keyed(tokens)

    def decide(self, text: KeyedText, found: Occurrences) -> tuple[Ints, Floats]:
        """The senses, and (occurrences, senses) probabilities."""
        keys = self.inputs.features.keys(text, found)
        scores = self.sparse.scores(keys, self.inventory.most_senses)
        if self._voting:
            self._voting.add_to(scores, text, found)
        if self.inputs.encoder:
            scores += self._dense_scores(text, found)
        return _choose(scores, self.inventory.widths, found.target), scores

    def _dense_scores(self, text: KeyedText, found: Occurrences) -> Floats:
        vectors, widths = self.inputs.vectors(text, found), self.inventory.widths
        scores = np.zeros((len(found), self.inventory.most_senses))
        for sense in range(widths[found.target].max() if vectors.size else 0):
            rows = np.flatnonzero(widths[found.target] > sense)
            weights = self.dense[self.inventory.sense_bounds[found.target[rows]] + sense]
            scores[rows, sense] = np.einsum("ij,ij->i", vectors[rows], weights)
        return scores

    def margins(self, text: KeyedText, found: Occurrences, chosen: Ints, rival: Ints) -> Floats:
        """(occurrences, clues) in log odds. The clues: features, the encoder, the voters."""
        keys, rows = self.inputs.features.keys(text, found), np.arange(len(found))
        others = self._dense_scores(text, found)[None]
        if self._voting:
            others = np.concatenate([others, self._voting.by_voter(text, found)])
        margins = others[:, rows, chosen] - others[:, rows, rival]
        return np.hstack([self.sparse.margins(keys, chosen, rival), margins.T])

    def describe(self, text: KeyedText, found: Occurrences, clues: Ints) -> list[str]:
        features = self.inputs.features
        words = np.full(len(clues), "the encoder's view of the context", object)
        beyond = clues - len(features.features)
        words[beyond < 0] = features.describe(text, found[beyond < 0], clues[beyond < 0])
        if self._voting:
            voted = beyond > 0
            words[voted] = self._voting.describe(text, found[voted], beyond[voted] - 1)
        return list(words)


@optional_kernel
def _choose(scores: Floats, widths: Ints, targets: Ints) -> Ints:
    """Each row's best sense. Its scores become probabilities, with zeros past its word's senses.

    SciPy's softmax would add a sixth of a second to the start of ``wsd pinyin``, and a tenth to
    the time of a sentence; ``benchmarks/logistic.py`` measures both.
    """
    best = np.zeros(len(scores), np.int64)
    for row in range(len(scores)):
        own, width = scores[row], widths[targets[row]]
        for sense in range(width):
            if own[sense] > own[best[row]]:
                best[row] = sense
        highest, total = own[best[row]], 0.0
        for sense in range(len(own)):
            own[sense] = np.exp(own[sense] - highest) if sense < width else 0
            total += own[sense]
        for sense in range(width):
            own[sense] /= total
    return best
