"""Tokenizers, stop lists, stemming, parts of speech and pinyin, behind one interface."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import pyarrow as pa

    from wsd_dask.language.tokens import Tokens


class Language(Protocol):
    code: str
    has_spaces: bool
    """Without spaces, a target is a string of characters, wherever the tokenizer cuts."""

    @property
    def stop_words(self) -> frozenset[str]: ...

    def tokenize(
        self, texts: pa.Array, pieces: pa.Array | None = None, tags: pa.Array | None = None
    ) -> Tokens:
        """Tokenize documents. ``pieces`` and ``tags`` are a source's own segmentation, if any."""

    def stem(self, words: pa.Array) -> pa.Array: ...


@cache
def get_language(code: str, user_dictionary: tuple[str, ...] = ()) -> Language:
    """The language's tools, built once in each process. Tasks carry the arguments, not the tools.

    ``user_dictionary`` holds the segmenter's extra entries, each ``word [frequency] [POS]``.
    """
    if code == "zh":
        from wsd_dask.language.mandarin import Mandarin

        return Mandarin(user_dictionary)
    from wsd_dask.language.english import English

    return English()
