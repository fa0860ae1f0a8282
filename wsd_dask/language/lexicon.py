"""What libraries know of a language's words: stop lists, elisions, stems and dictionaries."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

# The library may list a language under a relative's code, or under an older one.
_OTHER_CODES = {
    "bs": ("hr", "hbs", "sr"),
    "fil": ("tl",),
    "hr": ("hbs", "sr"),
    "nb": ("no",),
    "nn": ("no",),
    "no": ("nb",),
    "sr": ("hbs",),
}
CAPITALIZED_NOUNS = ("de", "gsw", "lb", "nds")  # languages that give every noun a capital
_ELIDING = ("ca", "fr", "it")


def _codes(code: str) -> tuple[str, ...]:
    return code, *_OTHER_CODES.get(code, ())


@cache
def stop_words(code: str) -> frozenset[str]:
    """Function words only: stock lists also hold words that people study, such as *interest*."""
    own = _own_lists()
    if code in own["lists"]:
        return frozenset(own["lists"][code].split())
    content_words = own["content_words"].get(code, "").split()
    return _stock_list(code).difference(content_words) | elisions(code)


@cache
def _own_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "stop_words.toml").read_text("utf-8"))


def languages_with_stop_words() -> list[str]:
    """Those that are written with spaces."""
    import stopwordsiso

    return sorted(stopwordsiso.langs() - {"ja", "th", "zh"})


def _stock_list(code: str) -> frozenset[str]:
    import stopwordsiso

    listed = next(filter(None, map(stopwordsiso.stopwords, _codes(code))), ())
    return frozenset(word for word in listed if not set(word) & set(" -.,|_"))


@cache
def elisions(code: str) -> frozenset[str]:
    """Words that lose their vowel to the next word, with their apostrophe: l', dell', anch'."""
    if code not in _ELIDING:
        return frozenset()
    from simplemma.strategies.clitic_decomposition import PROCLITIC_LANGS

    # Italian elides far more words than the library lists, and nearly all are stop words.
    shortened = [word[:-1] for word in _stock_list(code) if code == "it" and word[-1] in "aeioì"]
    return frozenset([*PROCLITIC_LANGS[code], *(f"{word}'" for word in shortened if word)])


def stemmer(code: str) -> Any:
    """A new Snowball stemmer, or None if the language has none."""
    import Stemmer

    for name in _codes(code):
        with suppress(KeyError):
            return Stemmer.Stemmer(name, 0)
    return None


@cache
def dictionary(code: str) -> Mapping[str, str]:
    """The lemma of each form, as they are written. It is empty for a language that has none."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    names = [name for name in _codes(code) if name in SUPPORTED_LANGUAGES]
    return StreamDictionaryFactory().get_dictionary(names[0]) if names else {}


def look_up(form: str, code: str) -> str | None:
    """The lemma of a form, with or without a capital."""
    lemmas = dictionary(code)
    return lemmas.get(form) or lemmas.get(form.lower() if form.istitle() else form.capitalize())
