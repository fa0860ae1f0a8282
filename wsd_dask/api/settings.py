"""From options, which may hold lists of values to sweep, to the settings of one fit."""

from collections.abc import Mapping
from typing import Any

from wsd_dask.contexts.building import Encoding
from wsd_dask.discrimination.recipes import Recipe
from wsd_dask.errors import WsdError
from wsd_dask.formats.lists import read_words
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.language import get_language
from wsd_dask.language.conflation import Conflation
from wsd_dask.options.declare import listed
from wsd_dask.options.index import CountingOptions
from wsd_dask.store import Store

Values = Mapping[str, Any]

_BAYES, _VECTOR = ("nb-local", "nb-global"), ("kmeans", "gaussian")
PAPER_MODELS = (*_BAYES, *_VECTOR)
_ALL = ("cloze", *PAPER_MODELS)
# The options that can be swept, and the models that each has an effect on.
APPLIES_TO = {
    "window": _ALL,
    "stop_words": _ALL,
    "stem": _ALL,
    "senses": _ALL,
    "rows": ("cloze", "nb-global", *_VECTOR),
    "columns": ("cloze", *_VECTOR),
    "svd": _VECTOR,
    "dimensions": _VECTOR,
    "covariance": ("gaussian",),
    "smoothing": _BAYES,
}
# A full covariance costs the square of this for each context, restart and sense.
MAX_CORRELATED_DIMENSIONS = 500


def given_values(options: CountingOptions) -> dict[str, list[Any]]:
    """The distinct values of each sweepable option that was set."""
    given = {name: listed(getattr(options, name, None)) for name in ("model", *APPLIES_TO)}
    # A faulty stop list or too large a matrix should show before any work is done.
    for location in given["stop_words"]:
        _stop_words(location, "en")
    largest = {name: max(given[name]) for name in ("rows", "columns") if given[name]}
    Counting((), **largest)
    return {name: list(dict.fromkeys(values)) for name, values in given.items() if values}


def single_values(options: CountingOptions) -> Values:
    given = given_values(options)
    for name, values in given.items():
        if len(values) > 1:
            raise WsdError(f"Give {flag(name)} one value. Only `wsd pseudowords` runs sweeps.")
    return {name: values[0] for name, values in given.items()}


def check_relevant(given: Values, models: list[str]) -> None:
    for name in APPLIES_TO.keys() & given.keys():
        if not set(models) & set(APPLIES_TO[name]):
            raise WsdError(
                f"{flag(name)} has no effect on {' or '.join(models)}. Leave it out, or add "
                f"--model {APPLIES_TO[name][-1]}."
            )


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def counting_for(store: Store, values: Values) -> Counting:
    """The store's own settings, but for those that are given."""
    settings = store.counting | {name: values[name] for name in store.counting if name in values}
    if "stop_words" in values:
        settings["stop_words"] = _stop_words(values["stop_words"], store.language)
    return Counting(**settings)


def encoding_for(
    store: Store, model: str, values: Values, pseudowords: tuple[tuple[str, ...], ...] = ()
) -> Encoding:
    values = {name: v for name, v in values.items() if model in APPLIES_TO.get(name, ())}
    encoding = Encoding(
        kind="second-order" if model in _VECTOR else model,
        counting=counting_for(store, values),
        conflation=Conflation(store.language if values.get("stem") else None, pseudowords),
        svd=values.get("svd", 0),
        dimensions=values.get("dimensions", "global"),
    )
    size = min(encoding.svd or encoding.counting.columns, encoding.counting.columns)
    if values.get("covariance", "diagonal") != "diagonal" and size > MAX_CORRELATED_DIMENSIONS:
        raise WsdError(
            f"A {values['covariance']} covariance takes at most {MAX_CORRELATED_DIMENSIONS} "
            f"dimensions, and there are {size:,}. Add, for example, --svd 100."
        )
    return encoding


def recipe_for(model: str, values: Values, *, senses: int | str, runs: int, seed: int) -> Recipe:
    senses = values.get("senses", senses)
    own = ("covariance", "smoothing")
    return Recipe(
        model,
        None if senses == "auto" else int(senses),
        seeds=tuple(seed * 1000 + run for run in range(runs)),
        **{name: values[name] for name in own if name in values and model in APPLIES_TO[name]},
    )


def _stop_words(location: Any, language: str) -> tuple[str, ...]:
    return tuple(
        get_language(language).stop_words if location == "default" else read_words(location)
    )
