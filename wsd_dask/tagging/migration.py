"""Reading model folders of earlier formats."""

from typing import Any

import numpy as np

from wsd_dask.arrays import State


def from_version_1(kind: str, old: State) -> State:
    """Version 1 laid out discovered and trained models in two ways, and had no checksum."""
    settings = _discovered(old) if kind == "discovered" else _trained(kind, old.settings)
    settings["inventory"]["tokenizer"] = 1
    arrays = {}
    for name, array in old.arrays.items():
        path = name if kind == "discovered" else name.replace(".", "/", 1)
        arrays[path if path.startswith("encoder/") else f"classifier/{path}"] = array
    if kind == "linear" and "encoder/weights" in arrays:
        settings["encoder"] = {"kind": "cloze", "settings": {}}
    return State(settings, arrays)


def _discovered(old: State) -> dict[str, Any]:
    settings, words = old.settings, old.settings["words"]
    local_columns = old.arrays.get("encoder/local_columns")
    for word in words:
        has_columns = local_columns is None or word["target"] < len(local_columns)
        if np.max(word["sense_of"]) >= len(word["senses"]) or not has_columns:
            raise ValueError(f"the numbers of '{word['word']}' do not fit together")
    return {
        "inventory": {
            "language": settings["language"],
            "user_dictionary": settings["user_dictionary"],
            "words": [word["word"] for word in words],
            "forms": [word["forms"] for word in words],
            "senses": [word["senses"] for word in words],
        },
        "search": {"whole_words": settings.get("whole_words", False)},
        "overrides": [],
        "classifier": {"kind": "discovered", "settings": {"words": words}},
        "encoder": {"kind": settings["encoder"], "settings": {}},
    }


def _trained(kind: str, settings: dict[str, Any]) -> dict[str, Any]:
    names = "language", "user_dictionary", "words", "forms", "senses"
    own = {"kind": kind, "features_version": settings["features_version"]}
    return {
        "inventory": {name: settings[name] for name in names},
        "search": {},
        "overrides": settings["overrides"],
        "classifier": {"kind": kind, "settings": own},
        "encoder": None,
    }
