"""An identifier as a description and plain arrays, and back."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from wsd_dask.contexts.cloze import ClozeEncoder
from wsd_dask.errors import WsdError
from wsd_dask.identification.ensemble import WINDOWS, Ensemble
from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.overrides import Override, Overrides
from wsd_dask.identification.weights import Weights
from wsd_dask.language.pinyin import Dictionary

FEATURES_VERSION = 1
"""Weights are stored under hashed keys, so any change to layers or features must raise this."""

Arrays = Mapping[str, np.ndarray]


def flatten(identifier: Identifier) -> tuple[str, dict[str, Any], dict[str, np.ndarray]]:
    """The kind, description and arrays."""
    model = identifier.classifier
    description = asdict(model.inventory) | {"features_version": FEATURES_VERSION}
    description["overrides"] = [entry._asdict() for entry in identifier.overrides.entries]
    parts: dict[str, Any]
    if isinstance(model, Ensemble):
        kind, arrays = "ensemble", {"log_priors": model.log_priors}
        parts = {f"window{size}": each for size, each in zip(WINDOWS, model.members, strict=True)}
    else:
        kind, arrays = "linear", {"dense": model.dense}
        parts = {"sparse": model.sparse, "dictionary": model.dictionary}
        parts["encoder"] = model.inputs.encoder
    for name, part in parts.items():
        if part is not None:
            arrays |= {f"{name}.{key}": array for key, array in part.to_arrays().items()}
    return kind, description, arrays


def restore(kind: str, description: Mapping[str, Any], arrays: Arrays) -> Identifier:
    if description.get("features_version") != FEATURES_VERSION:
        raise WsdError("This model is from another version of wsd-dask. Train it again.")

    def part(name: str) -> Arrays:
        own = (key for key in arrays if key.startswith(f"{name}."))
        return {key.removeprefix(f"{name}."): arrays[key] for key in own}

    inventory = Inventory(
        description["language"],
        tuple(description["user_dictionary"]),
        *(description[name] for name in ("words", "forms", "senses")),
    )
    entries = [Override(**entry) for entry in description["overrides"]]
    overrides = Overrides(entries, inventory.language)
    if kind == "ensemble":
        members = [Weights.from_arrays(part(f"window{size}")) for size in WINDOWS]
        return Identifier(Ensemble(inventory, members, arrays["log_priors"]), overrides)
    dictionary = Dictionary.from_arrays(part("dictionary")) if part("dictionary") else None
    encoder = ClozeEncoder.from_arrays(part("encoder")) if part("encoder") else None
    inputs = Inputs(inventory, dictionary, encoder)
    return Identifier(
        Linear(inputs, Weights.from_arrays(part("sparse")), arrays["dense"]), overrides
    )
