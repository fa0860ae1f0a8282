"""The model of Mandarin readings that comes with the package."""

from functools import cache
from pathlib import Path

from wsd_dask.identification.identifier import Identifier
from wsd_dask.identification.linear import Linear
from wsd_dask.tagging.folder import load
from wsd_dask.tagging.model import Model

FOLDER = Path(__file__).parent.parent / "models" / "readings"


@cache
def builtin_model() -> Model:
    """``jobs/builtin-readings.toml`` rebuilds it."""
    return load(FOLDER)


def builtin_classifier() -> Linear:
    identifier = builtin_model().classifier
    assert isinstance(identifier, Identifier)
    assert isinstance(identifier.classifier, Linear)
    return identifier.classifier
