"""A trained classifier and a user's overrides, as one tagger."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.occurrences import Occurrences, Targets
from wsd_dask.formats.records import Instance
from wsd_dask.identification.ensemble import Ensemble
from wsd_dask.identification.layers import Layers
from wsd_dask.identification.linear import Linear
from wsd_dask.identification.overrides import Overrides
from wsd_dask.language.tokens import Tokens

_BLOCK = 4096  # occurrences at a time, so that their features stay in the processor's cache
_CLUES = 3
_WEAKEST_CLUE = 0.05


@dataclass(frozen=True)
class Identifier:
    classifier: Linear | Ensemble
    overrides: Overrides

    @property
    def language(self) -> str:
        return self.classifier.inventory.language

    @property
    def user_dictionary(self) -> tuple[str, ...]:
        return self.classifier.inventory.user_dictionary

    @property
    def words(self) -> list[str]:
        return self.classifier.inventory.words

    @property
    def targets(self) -> Targets:
        return Targets(self.classifier.inventory.forms, self.language)

    @cached_property
    def senses(self) -> list[list[str]]:
        """The classifier's senses, then any that only an override gives."""
        learnt, given = self.classifier.inventory.senses, self.overrides.senses_for(self.words)
        return [list(dict.fromkeys([*own, *more])) for own, more in zip(learnt, given, strict=True)]

    def predict(self, tokens: Tokens, occurrences: Occurrences) -> tuple[Ints, Floats]:
        layers = Layers(tokens, self.language, self.classifier.dictionary)
        senses, probabilities = self.classify(layers, occurrences)
        for row, (sense, _) in self._overridden(layers, occurrences).items():
            senses[row], probabilities[row] = self.senses[occurrences.target[row]].index(sense), 1
        return senses, probabilities

    def explain(self, tokens: Tokens, occurrences: Occurrences) -> list[str]:
        layers = Layers(tokens, self.language, self.classifier.dictionary)
        evidence = self.clues(layers, occurrences)
        for row, (_, phrase) in self._overridden(layers, occurrences).items():
            evidence[row] = f"override {phrase}"
        return evidence

    def answers(self, instances: Sequence[Instance]) -> list[str | None]:
        """A sense for each instance, or none if its word is unknown."""
        answers: list[str | None] = [None] * len(instances)
        for rows, tokens, occurrences in self.classifier.inventory.located(instances):
            known = occurrences.target >= 0
            senses, _ = self.predict(tokens, occurrences[known])
            for row, word, sense in zip(
                rows[known], occurrences.target[known], senses, strict=True
            ):
                answers[row] = self.senses[word][sense]
        return answers

    def classify(self, layers: Layers, occurrences: Occurrences) -> tuple[Ints, Floats]:
        """`predict`, without the overrides."""
        senses, probabilities = np.zeros(len(occurrences), np.int64), np.ones(len(occurrences))
        for rows in self._ambiguous(occurrences):
            senses[rows], all_probabilities = self.classifier.decide(layers, occurrences[rows])
            probabilities[rows] = all_probabilities[np.arange(len(rows)), senses[rows]]
        return senses, probabilities

    def clues(self, layers: Layers, occurrences: Occurrences) -> list[str]:
        """What most favours each chosen sense over the next likeliest, in log odds."""
        evidence = ["the only sense"] * len(occurrences)
        for rows in self._ambiguous(occurrences):
            block, each = occurrences[rows], np.arange(len(rows))
            chosen, probabilities = self.classifier.decide(layers, block)
            probabilities[each, chosen] = -1
            rival = probabilities.argmax(1)
            margins = self.classifier.margins(layers, block, chosen, rival)
            best = np.argsort(-margins, axis=1, kind="stable")[:, :_CLUES].T
            names = [self.classifier.describe(layers, block, clues) for clues in best]
            sizes = margins[each, best].tolist()
            for i, row in enumerate(rows.tolist()):
                clues = {name[i]: size[i] for name, size in zip(names, sizes, strict=True)}
                strong = [f"{n} ({size:+.1f})" for n, size in clues.items() if size > _WEAKEST_CLUE]
                other = self.senses[block.target[i]][rival[i]]
                evidence[row] = f"not {other}: {'; '.join(strong) or 'no clear clue'}"
        return evidence

    def _ambiguous(self, occurrences: Occurrences) -> Iterator[Ints]:
        rows = np.flatnonzero(self.classifier.inventory.widths[occurrences.target] > 1)
        # One word's weights then stay in the cache too.
        rows = rows[np.argsort(occurrences.target[rows], kind="stable")]
        return (rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK))

    def _overridden(self, layers: Layers, occurrences: Occurrences) -> dict[int, tuple[str, str]]:
        if not self.overrides.entries:
            return {}
        words = [self.words[target] for target in occurrences.target.tolist()]
        return self.overrides.senses(layers, *layers.unit_spans(occurrences), words)
