"""A model folder: a JSON description and plain arrays. Loading one never runs code from it."""

import hashlib
import json
import os
import zipfile
import zlib
from dataclasses import asdict, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from wsd_dask.arrays import State, prefixed
from wsd_dask.contexts.encoder import encoder_class
from wsd_dask.discrimination.lessons import steps_from, steps_state
from wsd_dask.errors import WsdError
from wsd_dask.formats.output import local_path, replacing_folder
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.overrides import Override
from wsd_dask.tagging.migration import from_version_1
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.names import NAMES, PINNED, read_names, read_pinned, write_names, write_pinned

FORMAT = "wsd-dask-model"
VERSION = 2
DESCRIPTION = "model.json"
CLASSIFIERS = {
    "discovered": "wsd_dask.discrimination.clustering:ClusterClassifier",
    "linear": "wsd_dask.identification.identifier:Identifier",
    "ensemble": "wsd_dask.identification.identifier:Identifier",
}
_DAMAGE = (
    LookupError, ValueError, TypeError, AttributeError, EOFError, OSError, RuntimeError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def save_model(model: Model, location: str | Path) -> None:
    with replacing_folder(location, "train" if model.is_trained else "discover") as output:
        write_model(model, output.draft)


def write_model(model: Model, folder: Path) -> None:
    """Into a folder that is new, and that nobody reads yet."""
    state = _state_of(model)
    digest = _digest(state)
    archive = f"arrays-{digest[:12]}.npz"
    np.savez(folder / archive, allow_pickle=False, **state.arrays)
    header = {"format": FORMAT, "version": VERSION, "arrays": archive, "sha256": digest}
    text = json.dumps(header | {"model": state.settings}, ensure_ascii=False)
    (folder / DESCRIPTION).write_text(text, "utf-8")
    if not model.is_trained:
        write_names(folder / NAMES, model)
    if model.labels:
        write_pinned(folder / PINNED, model)


def as_model(given: Any) -> Model:
    """From a folder, a model, or the result that holds one."""
    model = getattr(given, "model", given)
    return model if isinstance(model, Model) else load(given)


def load(folder: str | Path) -> Model:
    """The model in an output folder of `discover` or `train`, with its names and pinned lines."""
    if not isinstance(folder, str | Path):
        raise WsdError(f"A model is named by its folder, not by a {type(folder).__name__}.")
    path = local_path(folder)
    if not os.path.isfile(path / DESCRIPTION):
        raise WsdError(
            f"{folder} holds no model. Name the output of `wsd discover` or `wsd train`."
        )
    try:
        model = _model_of(_read_state(path))
    except PermissionError:
        raise
    except _DAMAGE as error:
        raise WsdError(f"The model in {folder} is damaged ({error}). Make it again.") from error
    if not model.is_trained and (path / NAMES).exists():
        model = replace(model, names=read_names(path / NAMES, model))
    if not model.is_trained and (path / PINNED).exists():
        model = replace(model, labels=read_pinned(path / PINNED, model))
    return model


def _read_state(folder: Path) -> State:
    saved = json.loads((folder / DESCRIPTION).read_text("utf-8"))
    if saved["format"] != FORMAT or saved["version"] not in (1, VERSION):
        raise WsdError(
            f"{folder} has model format version {saved['version']}, and this wsd-dask reads "
            f"versions up to {VERSION}. Upgrade wsd-dask."
        )
    with np.load(folder / Path(saved["arrays"]).name, allow_pickle=False) as archive:
        state = State(saved["model"], dict(archive))
    if saved["version"] == 1:
        return from_version_1(saved["kind"], state)
    if _digest(state) != saved["sha256"]:
        raise ValueError("its checksum does not match")
    return state


def _digest(state: State) -> str:
    digest = hashlib.sha256(json.dumps(state.settings).encode())
    for name, values in state.arrays.items():
        digest.update(f"{name} {values.dtype} {values.shape}".encode())
        digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()


def _state_of(model: Model) -> State:
    own, encoder = model.classifier.state(), model.classifier.encoder
    settings: dict[str, Any] = {
        "inventory": asdict(model.inventory),
        "search": dict(model.search),
        "overrides": [entry._asdict() for entry in model.overrides],
        "classifier": {"kind": model.classifier.kind, "settings": own.settings},
        "encoder": None,
    }
    arrays = prefixed("classifier", own.arrays)
    if encoder is not None:
        encoders = encoder.state()
        settings["encoder"] = {"kind": encoder.kind(), "settings": encoders.settings}
        arrays |= prefixed("encoder", encoders.arrays)
    if any(steps := [clustering.steps for clustering in model.clusterings]):
        taught = steps_state(steps)
        settings["steps"] = {"settings": taught.settings}
        arrays |= prefixed("steps", taught.arrays)
    return State(settings, arrays)


def _model_of(state: State) -> Model:
    def part(name: str) -> State:
        return State(settings[name]["settings"], state.arrays_of(name))

    settings = state.settings
    inventory = Inventory(**settings["inventory"])
    inventory = replace(inventory, user_dictionary=tuple(inventory.user_dictionary))
    encoder = None
    if settings["encoder"]:
        encoder = encoder_class(settings["encoder"]["kind"]).from_state(part("encoder"))
    restore = resolve_name(CLASSIFIERS[settings["classifier"]["kind"]]).from_state
    classifier = restore(part("classifier"), inventory, encoder)
    overrides = [Override(**entry) for entry in settings["overrides"]]
    model = Model(inventory, classifier, overrides, search=settings["search"])
    return (
        model.taught(dict(enumerate(steps_from(part("steps"))))) if "steps" in settings else model
    )
