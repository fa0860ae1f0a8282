"""A trained classifier of either kind, as a model uses and saves it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wsd_dask.arrays import Bools, Ints, State, prefixed
from wsd_dask.contexts.classifier import Decision
from wsd_dask.contexts.encoder import VectorEncoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.errors import WsdError
from wsd_dask.identification.ensemble import WINDOWS, Ensemble
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.layers import Layers
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.weights import Weights
from wsd_dask.language.pinyin import Dictionary
from wsd_dask.language.tokens import Tokens

FEATURES_VERSION = 1
"""Weights are stored under hashed keys, so any change to layers or features must raise this."""

_BLOCK = 4096  # occurrences at a time, so that their features stay in the processor's cache
_CLUES = 3
_WEAKEST_CLUE = 0.05


@dataclass(frozen=True)
class Identifier:
    classifier: Linear | Ensemble

    @property
    def kind(self) -> str:
        return "ensemble" if isinstance(self.classifier, Ensemble) else "linear"

    @property
    def encoder(self) -> VectorEncoder[Any] | None:
        return self.classifier.inputs.encoder if isinstance(self.classifier, Linear) else None

    def decide(
        self, tokens: Tokens, found: Occurrences, must_encode: Bools | None = None
    ) -> Iterator[Decision]:
        return self.classify(self._layers(tokens), found)

    def explain(self, tokens: Tokens, found: Occurrences) -> list[str]:
        return self.clues(self._layers(tokens), found)

    def classify(self, layers: Layers, occurrences: Occurrences) -> Iterator[Decision]:
        for rows in self._ambiguous(occurrences):
            yield Decision(rows, *self.classifier.decide(layers, occurrences[rows]))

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
                other = self.classifier.inventory.senses[block.target[i]][rival[i]]
                evidence[row] = f"not {other}: {'; '.join(strong) or 'no clear clue'}"
        return evidence

    def _ambiguous(self, occurrences: Occurrences) -> Iterator[Ints]:
        rows = np.flatnonzero(self.classifier.inventory.widths[occurrences.target] > 1)
        # One word's weights then stay in the cache too.
        rows = rows[np.argsort(occurrences.target[rows], kind="stable")]
        return (rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK))

    def _layers(self, tokens: Tokens) -> Layers:
        return Layers(tokens, self.classifier.inventory.language, self.classifier.dictionary)

    def state(self) -> State:
        model = self.classifier
        if isinstance(model, Ensemble):
            arrays = {"log_priors": model.log_priors}
            for size, member in zip(WINDOWS, model.members, strict=True):
                arrays |= prefixed(f"window{size}", member.to_arrays())
        else:
            arrays = {"dense": model.dense, **prefixed("sparse", model.sparse.to_arrays())}
            if model.dictionary:
                arrays |= prefixed("dictionary", model.dictionary.to_arrays())
        return State({"kind": self.kind, "features_version": FEATURES_VERSION}, arrays)

    @classmethod
    def from_state(
        cls, state: State, inventory: Inventory, encoder: VectorEncoder[Any] | None
    ) -> Self:
        if state.settings["features_version"] != FEATURES_VERSION:
            raise WsdError("This model is from another version of wsd-dask. Train it again.")
        if state.settings["kind"] == "ensemble":
            members = [Weights.from_arrays(state.arrays_of(f"window{size}")) for size in WINDOWS]
            return cls(Ensemble(inventory, members, state.arrays["log_priors"]))
        copied = state.arrays_of("dictionary")
        inputs = Inputs(inventory, Dictionary.from_arrays(copied) if copied else None, encoder)
        sparse = Weights.from_arrays(state.arrays_of("sparse"))
        return cls(Linear(inputs, sparse, state.arrays["dense"]))
