"""The codes by which users name a language."""

from wsd_dask.errors import WsdError

# Scripts that put no spaces between words, or put them between syllables or phrases.
_UNSPACED_SCRIPTS = {
    *("Hans", "Hant", "Hani", "Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Yiii"),
    *("Lana", "Tale", "Talu", "Tavt", "Java", "Bali"),
}
_NO_LANGUAGE = (None, "mis", "mul", "zxx")


def language_code(tag: str) -> str:
    """The shortest ISO 639 code for a code or tag: ``de`` for ``DE``, ``ger`` and ``de-AT``."""
    from langcodes import Language, tag_is_valid

    name = tag.strip().partition(".")[0]  # a locale may name an encoding
    language = Language.get(name).prefer_macrolanguage() if tag_is_valid(name) else Language()
    code = language.language
    if code is None or code in _NO_LANGUAGE or len(code) > 3 or _is_private(code):
        raise WsdError(
            f"'{tag}' is not the code of a language. Give its ISO 639 code, such as en, de, fr or "
            "zh."
        )
    if code != "zh" and language.maximize().script in _UNSPACED_SCRIPTS:
        raise WsdError(
            f"The language '{tag}' is written without spaces between words, and only Mandarin (zh) "
            "has a segmenter here. Put spaces between the words with a tool of your own, and give "
            "--language en with your own --stop-words."
        )
    return code


def _is_private(code: str) -> bool:
    return len(code) == 3 and "qaa" <= code <= "qtz"
