"""What discovery found out about a word, in the form that people read."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from wsd_dask.arrays import Floats

FIELD = "field:"


@dataclass(frozen=True)
class Line:
    """A concordance line. ``left + keyword + right`` is original text."""

    left: str
    keyword: str
    right: str
    document: str
    probability: float
    row: int  # among the word's lines


@dataclass(frozen=True)
class Example:
    row: int
    sentence: str  # whole, and on one line


@dataclass(frozen=True)
class Sense:
    """Senses that a user has merged are one here, under the first of their ids."""

    id: str  # bank.1; `discover` numbers senses by falling share, and `refine` adds to them
    name: str  # the user's, or else the `gist`
    gist: str  # a few words that stand for it
    count: int
    share: float
    forms: list[str]  # as written, the commonest first
    substitutes: list[str]  # words that could stand in the target's place; may be empty
    telling_words: list[str]
    collocations: list[str]
    typical: list[Line]
    doubtful: list[Line]
    examples: list[Example]

    @property
    def label(self) -> str:
        """What tags call it: the user's name, or else its id."""
        return self.id if self.name == self.gist else self.name


@dataclass(frozen=True)
class WordSummary:
    """``lines`` is a seeded sample of the occurrences, or all of them, in corpus order.

    Its columns: the strings ``left``, ``keyword``, ``right``, ``id``, ``document``, ``title`` and
    ``date``; ``before`` and ``after``, the keyword's paragraph; ``field:NAME`` for each kept field;
    ``sense``, an index into ``senses``; ``probability``; ``is_pinned``; and ``x`` and ``y``, a
    place on a map.
    ``timeline`` counts every dated occurrence by sense, for each month (``1998-03``) or, where only
    that is known, each year (``1998``).
    """

    word: str
    occurrences: int
    senses: list[Sense]
    lines: pa.Table
    timeline: dict[str, list[int]]
    queue: list[int]  # the rows of the lines that are most worth checking
    lineage: str  # see `Model.lineage`
    centres: Sequence[Floats] = ()  # the mean of each sense's sketches
