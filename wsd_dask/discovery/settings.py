"""From options, which may hold lists of values to sweep, to the settings of one fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from wsd_dask.contexts.building import EncoderSettings
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.discrimination.methods import Method
from wsd_dask.errors import WsdError
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.indexing.settings import stop_words
from wsd_dask.language.conflation import Conflation
from wsd_dask.options.declare import listed
from wsd_dask.options.index import CountingOptions
from wsd_dask.pretrained.choosing import check_encoder, choose_encoder
from wsd_dask.store import Store

Values = Mapping[str, Any]

MAX_VARIANTS = 200
# What each model clusters, unless it is given an encoder. "cloze" is "merge" with that encoder.
_OWN_ENCODERS = {
    "cloze": "cloze",
    "merge": "cloze",
    "nb-local": "nb-local",
    "nb-global": "nb-global",
    "kmeans": "second-order",
    "gaussian": "second-order",
}
PAPER_MODELS = ("nb-local", "nb-global", "kmeans", "gaussian")
# The options that can be swept, and the encoders or models that each has an effect on.
_LEARNT = ("cloze", "nb-local", "nb-global", "second-order")
_FOR_ENCODERS = {
    "window": _LEARNT,
    "stem": _LEARNT,
    "rows": ("cloze", "nb-global", "second-order"),
    "columns": ("cloze", "second-order"),
    "svd": ("second-order",),
    "dimensions": ("second-order",),
}
_FOR_MODELS = {
    "encoder": ("merge", "kmeans", "gaussian"),
    "covariance": ("gaussian",),
    "smoothing": ("nb-local", "nb-global"),
}
_SWEEPABLE = ("model", "stop_words", "senses", *_FOR_ENCODERS, *_FOR_MODELS)
# A full covariance costs the square of this for each context, restart and sense.
MAX_CORRELATED_DIMENSIONS = 500


def given_values(options: CountingOptions) -> dict[str, list[Any]]:
    """The distinct values of each sweepable option that was set."""
    given = {name: listed(getattr(options, name, None)) for name in _SWEEPABLE}
    # A faulty stop list or too large a matrix should show before any work is done.
    for location in given["stop_words"]:
        stop_words(location, "en")
    largest = {name: max(given[name]) for name in ("rows", "columns") if given[name]}
    Counting((), **largest)
    for encoder in given["encoder"]:
        check_encoder(encoder)
    return {name: list(dict.fromkeys(values)) for name, values in given.items() if values}


def single_values(options: CountingOptions) -> Values:
    given = given_values(options)
    for name, values in given.items():
        if len(values) > 1:
            raise WsdError(f"Give {flag(name)} one value. Only `wsd pseudowords` runs sweeps.")
    return {name: values[0] for name, values in given.items()}


@dataclass(frozen=True)
class Variant:
    """One model with one encoder, and one value of each option that matters to them."""

    model: str
    encoder: str | TextEncoder
    values: Values
    swept: dict[str, Any] = field(default_factory=dict)  # the values that other variants vary

    @property
    def name(self) -> str:
        """Such as ``cloze``, ``bert``, ``kmeans`` or ``kmeans+bert``."""
        encoder = self.encoder if isinstance(self.encoder, str) else type(self.encoder).__name__
        if self.model in ("cloze", "merge"):
            return encoder
        return self.model if encoder == _OWN_ENCODERS[self.model] else f"{self.model}+{encoder}"

    def takes(self, option: str) -> bool:
        if option in _FOR_ENCODERS:
            return self.encoder in _FOR_ENCODERS[option]
        return self.model in _FOR_MODELS.get(option, _OWN_ENCODERS)

    def encoder_settings(
        self, store: Store, pseudowords: tuple[tuple[str, ...], ...] = ()
    ) -> EncoderSettings:
        values, encoder = self.values, self.encoder
        settings = EncoderSettings(
            encoder if encoder in _LEARNT else choose_encoder(encoder, store.language),
            counting_for(store, values),
            Conflation(store.language if values.get("stem") else None, pseudowords),
            svd=values.get("svd", 0),
            dimensions=values.get("dimensions", "global"),
        )
        size = min(settings.svd or settings.counting.columns, settings.counting.columns)
        is_correlated = values.get("covariance", "diagonal") != "diagonal"
        if is_correlated and encoder == "second-order" and size > MAX_CORRELATED_DIMENSIONS:
            raise WsdError(
                f"A {values['covariance']} covariance takes at most {MAX_CORRELATED_DIMENSIONS} "
                f"dimensions, and there are {size:,}. Add, for example, --svd 100."
            )
        return settings

    def method(self, *, senses: int | str, runs: int | None, seed: int) -> Method:
        model = "merge" if self.model == "cloze" else self.model
        senses, runs = self.values.get("senses", senses), runs or (1 if model == "merge" else 3)
        return Method(
            model,
            None if senses == "auto" else int(senses),
            seeds=tuple(seed * 1000 + run for run in range(runs)),
            **{name: v for name, v in self.values.items() if name in ("covariance", "smoothing")},
        )


def variants_of(given: Mapping[str, list[Any]], default_models: tuple[str, ...]) -> list[Variant]:
    """Each model with each encoder, and with each combination of the values that matter to them."""
    if prod(len(values) for name, values in given.items() if name != "model") > MAX_VARIANTS:
        raise WsdError(f"That sweep has over {MAX_VARIANTS} settings. Sweep fewer options at once.")
    models = given.get("model") or (["merge"] if "encoder" in given else default_models)
    bare = [
        Variant(model, encoder, {})
        for model in models
        for encoder in (model in _FOR_MODELS["encoder"] and given.get("encoder"))
        or [_OWN_ENCODERS[model]]
    ]
    for name in given:
        if not any(variant.takes(name) for variant in bare):
            names = " or ".join(variant.name for variant in bare)
            raise WsdError(f"{flag(name)} has no effect on {names}. Leave it out{_remedy(name)}.")
    variants = []
    for variant in bare:
        own = {n: v for n, v in given.items() if n not in ("model", "encoder") and variant.takes(n)}
        for combination in product(*own.values()):
            values = dict(zip(own, combination, strict=True))
            swept = {name: _plain(values[name]) for name in own if len(own[name]) > 1}
            variants.append(Variant(variant.model, variant.encoder, values, swept))
    return variants


def only_variant(options: CountingOptions) -> Variant:
    given = {name: [value] for name, value in single_values(options).items()}
    return variants_of(given, ("cloze",))[0]


def _remedy(option: str) -> str:
    model = next(m for m, own in _OWN_ENCODERS.items() if Variant(m, own, {}).takes(option))
    return f", or use --model {model}"


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def counting_for(store: Store, values: Values) -> Counting:
    """The store's own settings, but for those that are given."""
    settings = store.counting | {name: values[name] for name in store.counting if name in values}
    if "stop_words" in values:
        settings["stop_words"] = stop_words(values["stop_words"], store.language)
    return Counting(**settings)
