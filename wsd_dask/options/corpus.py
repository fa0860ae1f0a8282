"""What may be given as a corpus: locations, or from Python also documents in memory."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import PlainValidator

from wsd_dask.options.declare import Location

_STRINGS_JUDGED = 1_000
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\s\u3400-\u9fff]+")  # two Chinese characters are one
_SENTENCE_END = re.compile(r"""\n|[^./\\][.!?…。！？]+["'”’」)]*\s*$""")
_PATH_SIGN = re.compile(r"[/\\*]|\.\w{1,8}$")


class PathName(str):
    """A string that is known to name a location, as those on a command line do."""


@dataclass(frozen=True, eq=False)
class InMemory:
    """Stands among a corpus's locations for a list, a frame, a Bag or the result of `index`."""

    value: Any

    def __str__(self) -> str:
        return str(self.value.store) if self.is_store else f"the {type(self.value).__name__}"

    __repr__ = __str__

    @property
    def is_store(self) -> bool:
        return hasattr(type(self.value), "open_store")


Source: TypeAlias = Location | InMemory


def sources_of(corpus: Any) -> list[Source]:
    """A list with an entry for each source. A frame or a Bag is neither copied nor computed."""
    if corpus is None:
        return []
    if isinstance(corpus, str | os.PathLike):
        return [PathName(corpus) if isinstance(corpus, str) else Path(corpus)]
    if isinstance(corpus, InMemory):
        return [corpus]
    if _is_collection(corpus):
        return [InMemory(corpus)]
    if isinstance(corpus, Mapping | bytes) or not isinstance(corpus, Iterable):
        raise ValueError(
            f"A corpus cannot be of the type {type(corpus).__name__}. Give paths, a list of texts, "
            "a DataFrame or a Dask Bag."
        )
    items = list(corpus)
    if any(isinstance(item, InMemory | os.PathLike) or _is_collection(item) for item in items[:99]):
        return [source for item in items for source in sources_of(item)]
    if all(isinstance(item, str) for item in items) and not _are_texts(items):
        return [*map(PathName, items)]
    return [InMemory(items)]


def _is_collection(value: Any) -> bool:
    """Told by their protocols, so that neither pandas nor Dask has to be imported."""
    signs = "__dask_graph__", "iloc", "__arrow_c_stream__", "open_store"
    return any(hasattr(type(value), sign) for sign in signs)


def _are_texts(strings: Sequence[str]) -> bool:
    """Whether most read as prose. In doubt they are paths, so that a mistyped one is an error."""
    sample = [string for string in strings[:_STRINGS_JUDGED] if string.strip()]
    prose = [
        string for string in sample if not isinstance(string, PathName) and reads_as_prose(string)
    ]
    if 2 * len(prose) <= len(sample) or any(map(os.path.exists, prose)):
        return False
    words = sum(len(_WORD.findall(string[:200])) for string in prose)
    return words >= 10 or any(_SENTENCE_END.search(string[-200:]) for string in prose)


def reads_as_prose(string: str) -> bool:
    words = len(_WORD.findall(string[:200]))
    if words < 2:
        return False
    return words > 20 or bool(_SENTENCE_END.search(string[-200:])) or not _PATH_SIGN.search(string)


Corpus: TypeAlias = Annotated[Sequence[Location] | Location | Any, PlainValidator(sources_of)]
"""A store, or files, folders, globs and URLs. From Python also a list or Bag of texts, dicts or
documents, a pandas or Dask DataFrame or Series, or the result of `index`.

Once validated it is what `sources_of` gives, so it can be tested for truth and its entries printed.
"""
