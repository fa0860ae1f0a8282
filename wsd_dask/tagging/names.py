"""The file in which a user renames and merges discovered senses."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from wsd_dask.discrimination.model import DiscoveredModel, WordModel
from wsd_dask.errors import WsdError
from wsd_dask.formats.tables import read_table
from wsd_dask.language.spelling import normalize

NAMES = "senses.csv"


def restore_with_names(
    folder: Path, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> DiscoveredModel:
    model = DiscoveredModel.from_saved(description, arrays)
    if not (folder / NAMES).exists():
        return model
    names = _read_names(folder / NAMES, [sense for senses in model.senses for sense in senses])
    return replace(model, entries=[_renamed(entry, names) for entry in model.entries])


def _read_names(path: Path, senses: list[str]) -> dict[str, str]:
    known = {normalize(sense): sense for sense in senses} | {sense: sense for sense in senses}
    names: dict[str, str] = {}
    for number, row in read_table(path, ["sense", "name"]):
        sense = known.get(row["sense"]) or known.get(normalize(row["sense"]))
        if sense is None:
            raise WsdError(
                f"{path}, row {number}: the model has no sense '{row['sense']}'. Leave that column "
                "as it was, and change only the names."
            )
        name = row["name"] or sense
        if names.setdefault(sense, name) != name:
            raise WsdError(f"{path}, row {number}: {sense} has two names. Keep one of its rows.")
    return names


def _renamed(entry: WordModel, names: Mapping[str, str]) -> WordModel:
    """Senses that are given one name, in whatever letter case, become one sense."""
    given = [names.get(sense, sense) for sense in entry.senses]
    first_spelling = {normalize(name): name for name in reversed(given)}
    given = [first_spelling[normalize(name)] for name in given]
    merged = list(dict.fromkeys(given))
    sense_of = np.array([merged.index(name) for name in given])[entry.clustering.sense_of]
    return replace(entry, senses=merged, clustering=replace(entry.clustering, sense_of=sense_of))
