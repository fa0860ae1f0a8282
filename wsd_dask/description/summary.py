"""What discovery found out about a word, in the form that people read."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from wsd_dask.arrays import Floats


@dataclass(frozen=True)
class Line:
    """A concordance line. ``left + keyword + right`` is original text."""

    left: str
    keyword: str
    right: str
    document: str
    probability: float


@dataclass(frozen=True)
class Sense:
    id: str  # bank.1; numbered by falling share
    name: str
    count: int
    share: float
    substitutes: list[str]  # words that could stand in the target's place; may be empty
    telling_words: list[str]
    collocations: list[str]
    typical: list[Line]
    doubtful: list[Line]


@dataclass(frozen=True)
class WordSummary:
    """``lines`` is a seeded sample of the occurrences, or all of them, in corpus order.

    Its columns: the strings ``left``, ``keyword``, ``right``, ``id``, ``document``, ``title`` and
    ``date``; ``sense``, an index into ``senses``; ``probability``; and ``x``
    and ``y``, a place on a map.
    ``timeline`` counts every dated occurrence by sense, for each month (``1998-03``) or, where only
    that is known, each year (``1998``).
    """

    word: str
    occurrences: int
    senses: list[Sense]
    lines: pa.Table
    timeline: dict[str, list[int]]
    centres: Sequence[Floats] = ()  # the mean of each sense's sketches
