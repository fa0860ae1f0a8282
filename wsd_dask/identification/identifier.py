"""A trained classifier of either kind, as a model uses and saves it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from wsd_dask.arrays import Bools, State, prefixed
from wsd_dask.contexts.classifier import Decision
from wsd_dask.contexts.encoder import VectorEncoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.errors import WsdError
from wsd_dask.identification.characters import CharacterReader
from wsd_dask.identification.ensemble import WINDOWS, Ensemble
from wsd_dask.identification.evidence import ambiguous_blocks, clues
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.weights import Weights
from wsd_dask.language.pinyin import Dictionary, installed_dictionary
from wsd_dask.language.reading_rules import ReadingRules
from wsd_dask.language.tokens import Tokens

FEATURES_VERSION = 2
"""Weights are stored under hashed keys, so any change to attributes or features must raise this.

Version 1 has the same keys. Its dense weights are for vectors of length 4.
"""


@dataclass(frozen=True)
class Identifier:
    classifier: Linear | Ensemble

    @property
    def kind(self) -> str:
        return "ensemble" if isinstance(self.classifier, Ensemble) else "linear"

    @property
    def encoder(self) -> VectorEncoder[Any] | None:
        return self.classifier.inputs.encoder if isinstance(self.classifier, Linear) else None

    def character_reader(self) -> CharacterReader:
        if isinstance(self.classifier, Linear):
            return self.classifier.reader
        return CharacterReader(self.classifier, installed_dictionary())

    def decide(
        self, tokens: Tokens, found: Occurrences, must_encode: Bools | None = None
    ) -> Iterator[Decision]:
        text = self.classifier.keyed(tokens)
        for rows in ambiguous_blocks(self.classifier.inventory, found):
            yield Decision(rows, *self.classifier.decide(text, found[rows]))

    def explain(self, tokens: Tokens, found: Occurrences) -> list[str]:
        return clues(self.classifier, self.classifier.keyed(tokens), found)

    def state(self) -> State:
        settings = {"kind": self.kind, "features_version": FEATURES_VERSION}
        if isinstance(self.classifier, Linear):
            own = _state_of(self.classifier)
            return State(settings | own.settings, own.arrays)
        arrays = {"log_priors": self.classifier.log_priors}
        for size, member in zip(WINDOWS, self.classifier.members, strict=True):
            arrays |= prefixed(f"window{size}", member.to_arrays())
        return State(settings, arrays)

    @classmethod
    def from_state(
        cls, state: State, inventory: Inventory, encoder: VectorEncoder[Any] | None
    ) -> Self:
        version = state.settings["features_version"]
        if version not in (1, FEATURES_VERSION):
            raise WsdError("This model is from another version of wsd-dask. Train it again.")
        if state.settings["kind"] == "ensemble":
            members = [Weights.from_arrays(state.arrays_of(f"window{size}")) for size in WINDOWS]
            return cls(Ensemble(inventory, members, state.arrays["log_priors"]))
        linear = _linear_of(state, inventory, encoder)
        return cls(replace(linear, dense=4 * linear.dense) if version == 1 else linear)


def _state_of(linear: Linear) -> State:
    inputs = linear.inputs
    settings: dict[str, Any] = {}
    arrays = {"dense": linear.dense, **prefixed("sparse", linear.sparse.to_arrays())}
    if inputs.rules:
        settings |= {"overruled": [*inputs.rules.overruled], "neutral": inputs.rules.neutral_wins}
    if inputs.copied_dictionary:
        arrays |= prefixed("dictionary", inputs.copied_dictionary.to_arrays())
    if inputs.builtin and linear.bonus is not None:
        builtin = _state_of(inputs.builtin)
        settings["builtin"] = builtin.settings | {"inventory": asdict(inputs.builtin.inventory)}
        arrays |= {"bonus": linear.bonus, **prefixed("builtin", builtin.arrays)}
    return State(settings, arrays)


def _linear_of(state: State, inventory: Inventory, encoder: VectorEncoder[Any] | None) -> Linear:
    rules = builtin = None
    if "overruled" in state.settings:
        rules = ReadingRules(tuple(state.settings["overruled"]), state.settings["neutral"])
    if own := state.settings.get("builtin"):
        words = replace(Inventory(**own["inventory"]), user_dictionary=())
        builtin = _linear_of(State(own, state.arrays_of("builtin")), words, None)
    copied = state.arrays_of("dictionary")
    dictionary = Dictionary.from_arrays(copied) if copied else None
    inputs = Inputs(inventory, encoder, rules, builtin, dictionary)
    sparse = Weights.from_arrays(state.arrays_of("sparse"))
    return Linear(inputs, sparse, state.arrays["dense"], state.arrays.get("bonus"))
