"""The records that readers produce and writers take."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa


@dataclass(frozen=True)
class Documents:
    """A batch of documents, as Arrow columns of equal length.

    ``ids`` and ``texts`` are large strings with no nulls. ``titles`` and ``dates`` (ISO 8601, as
    far as known: ``1998``, ``1998-03`` or ``1998-03-15``) are large strings, empty where unknown.
    Where the source is already segmented, ``pieces`` holds for each document a list of strings that
    concatenate to its text, and ``tags`` the part of speech of each, if the source has them.
    ``fields`` holds ``source`` and whatever else was kept, as large strings, empty where unknown.
    """

    ids: pa.Array
    texts: pa.Array
    titles: pa.Array
    dates: pa.Array
    pieces: pa.Array | None = None
    tags: pa.Array | None = None
    fields: Mapping[str, pa.Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True, slots=True)
class Instance:
    """One use of a word: ``text[start:end]``, in characters.

    ``pieces`` and ``tags`` are the source's own segmentation, as in `Documents`. A mined instance
    names the ``document`` that it came from and the ``pattern`` that found it. ``fields``
    has the name and value of anything else that its file says of it, such as a date.
    """

    id: str
    word: str
    text: str
    start: int
    end: int
    sense: str | None = None
    pieces: tuple[str, ...] | None = None
    tags: tuple[str, ...] | None = None
    document: str | None = None
    pattern: str | None = None
    fields: tuple[tuple[str, str], ...] = ()
