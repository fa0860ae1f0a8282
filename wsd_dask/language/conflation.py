"""Counting several words as one: stems and pseudowords."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.language import get_language


def pseudoword_name(words: tuple[str, ...] | list[str]) -> str:
    """No tokenizer leaves a hyphen in a word, so this names nothing real."""
    return "-".join(words)


@dataclass(frozen=True)
class Conflation:
    """A renaming of words, applied to a segment's word list before anything is counted."""

    stem_language: str | None = None
    pseudowords: tuple[tuple[str, ...], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.stem_language or self.pseudowords)

    def apply(self, words: pa.Array) -> pa.Array:
        renamed = words
        if self.stem_language:
            renamed = get_language(self.stem_language).stem(words)
        if self.pseudowords:
            name_of = {half: pseudoword_name(group) for group in self.pseudowords for half in group}
            which = pc.index_in(words, value_set=pa.array(name_of, words.type))
            renamed = pc.coalesce(pa.array(name_of.values(), words.type).take(which), renamed)
        return renamed
