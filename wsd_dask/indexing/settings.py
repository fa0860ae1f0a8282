"""The settings of a store, which it keeps until the user changes them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from wsd_dask.console import announce
from wsd_dask.errors import WsdError, no_such
from wsd_dask.formats.decoding import read_text
from wsd_dask.formats.lists import read_words
from wsd_dask.indexing.cooccurrence import Counting
from wsd_dask.language import TOKENIZER_VERSION, get_language
from wsd_dask.options.declare import listed
from wsd_dask.options.index import IndexOptions, SourceOptions
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.store import Store, Tokenization

_READING = [field.name for field in fields(ReadingOptions)]
_COUNTING = [field.name for field in fields(Counting)]
_KEPT = [*_READING, "language", "user_dictionary", "drop_duplicates", *_COUNTING]


@dataclass(frozen=True)
class StoreSettings:
    tokenization: Tokenization
    reading: Mapping[str, Any]  # the reading options that are not at their defaults
    drop_duplicates: bool
    counting: Counting

    @property
    def reading_options(self) -> ReadingOptions:
        return ReadingOptions(**self.reading)

    @classmethod
    def for_one_job(cls, options: SourceOptions, like: Tokenization | None) -> "StoreSettings":
        """Of a store that is made on the way. The job's own counting settings make layers."""
        tokenization = like or Tokenization(options.language or "en", user_dictionary(options))
        counting = Counting(stop_words("default", tokenization.language))
        reading = _only_set({name: getattr(options, name) for name in _READING})
        return cls(tokenization, reading, options.drop_duplicates, counting)

    @classmethod
    def for_index(cls, options: IndexOptions, earlier: Store | None) -> "StoreSettings":
        """What is given, and for the rest what the earlier store had."""
        given = _given(options)
        kept = _settings_of(earlier) if earlier else {}
        for name in listed(options.reset):
            if (name := name.lstrip("-").lower().replace("-", "_")) not in _KEPT:
                raise WsdError(no_such("setting", _spelled(name), [*map(_spelled, _KEPT)]))
            kept.pop(name, None)
        language = given.get("language", kept.get("language", "en"))
        if earlier and language != earlier.language:
            kept = {n: v for n, v in kept.items() if n not in ("stop_words", "user_dictionary")}
        if "stop_words" in given or "stop_words" not in kept:
            given["stop_words"] = stop_words(given.get("stop_words", "default"), language)
        _announce_kept({name: kept[name] for name in kept if name not in given}, language)
        values = kept | given
        # A store keeps its own tokens, which the models that were made from it expect.
        is_same = earlier is not None and language == earlier.language and not options.rebuild
        version = earlier.tokenizer if earlier and is_same else TOKENIZER_VERSION
        return cls(
            Tokenization(language, values.get("user_dictionary", ()), version),
            _only_set({name: values[name] for name in _READING if name in values}),
            values.get("drop_duplicates", False),
            Counting(**{name: values[name] for name in _COUNTING if name in values}),
        )


def user_dictionary(options: SourceOptions) -> tuple[str, ...]:
    if options.user_dictionary is None:
        return ()
    lines = read_text(options.user_dictionary, language="zh").splitlines()
    return tuple(" ".join(line.split()) for line in lines if line.strip())


def stop_words(location: Any, language: str) -> tuple[str, ...]:
    """The list in a file, or the language's own for ``default``."""
    tools = get_language(language)
    if location == "default":
        return tuple(sorted(tools.stop_words))
    # As typed too, since an earlier version of the tokenizer spells some words in another way.
    words = read_words(location, language=language)
    return tuple(sorted({*words, *map(tools.spell, words)}))


def _given(options: IndexOptions) -> dict[str, Any]:
    given = {name: v for name in _KEPT if (v := getattr(options, name)) not in (None, (), [])}
    for name in given.keys() & _COUNTING:
        given[name], *others = dict.fromkeys(listed(given[name]))
        if others:
            raise WsdError(
                f"Give --{_spelled(name)} one value. Only `wsd pseudowords` runs sweeps."
            )
    if "user_dictionary" in given:
        given["user_dictionary"] = user_dictionary(options)
    return given


def _settings_of(store: Store) -> dict[str, Any]:
    return {
        "language": store.language,
        "user_dictionary": store.user_dictionary,
        "drop_duplicates": store.duplicates_dropped,
        **store.reading,
        **vars(Counting(**store.counting)),
    }


def _only_set(reading: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in reading.items() if value}


def _announce_kept(kept: Mapping[str, Any], language: str) -> None:
    usual = {"language": "en", **vars(Counting(stop_words("default", language)))}
    shown = []
    for name, value in kept.items():
        if value and value != usual.get(name):
            is_told = value is not True and name not in ("stop_words", "user_dictionary")
            shown.append(f"--{_spelled(name)}" + f" {','.join(map(str, listed(value)))}" * is_told)
    if shown:
        announce(f"Keeping the store's {', '.join(shown)}. --reset NAME gives one up.")


def _spelled(name: str) -> str:
    return name.replace("_", "-")
