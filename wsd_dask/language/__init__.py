"""Tokenizers, stop lists, stems, lemmas, parts of speech and pinyin, behind one interface."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import pyarrow as pa

    from wsd_dask.language.tokens import Tokens

TOKENIZER_VERSION = 2
"""Stores and models name the version that made them. Raise it when cuts or spellings change.

Version 1 leaves words broken at a line's end apart, takes radicals for symbols, and counts the two
Chinese scripts separately.
"""


class Language(Protocol):
    code: str
    version: int
    has_spaces: bool
    """Without spaces, a target is a string of characters, and may lie inside a longer word."""

    @property
    def stop_words(self) -> frozenset[str]: ...

    def tokenize(
        self, texts: pa.Array, pieces: pa.Array | None = None, tags: pa.Array | None = None
    ) -> Tokens:
        """Tokenize documents. ``pieces`` and ``tags`` are a source's own segmentation, if any."""

    def is_word(self, form: str) -> bool:
        """Whether a token is a word, rather than punctuation or white space."""

    def spell(self, word: str) -> str:
        """The spelling under which a word is counted."""

    def spell_all(self, words: pa.Array) -> pa.Array:
        """`spell` for each of many words."""

    def stem(self, words: pa.Array) -> pa.Array: ...

    def respell(self, tokens: Tokens) -> Tokens:
        """Another version's tokens, cut as they are, with their words spelled as by this one."""
        return tokens if tokens.version == self.version else tokens.spelled_by(self)

    def headword(self, written: str) -> str:
        """The name of a target that was typed or found in this spelling.

        English is in lower case unless that loses more than the capitals, as in *Maßnahme*.
        """
        from wsd_dask.language.spelling import plain

        written = plain(" ".join(written.split()))
        is_folded = self.code == "zh" or (
            self.code == "en" and written.lower() == self.spell(written)
        )
        return written.lower() if is_folded else written


@cache
def get_language(
    code: str, user_dictionary: tuple[str, ...] = (), version: int = TOKENIZER_VERSION
) -> Language:
    """The language's tools, built once in each process. Tasks carry the arguments, not the tools.

    ``user_dictionary`` holds the segmenter's extra entries, each ``word [frequency] [POS]``.
    """
    if code == "zh":
        from wsd_dask.language.mandarin import Mandarin

        return Mandarin(user_dictionary, version)
    from wsd_dask.language.spaced import SpacedLanguage

    return SpacedLanguage(code, version)
