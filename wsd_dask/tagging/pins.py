"""Lines that a user has labelled, and how they are found again: by their text alone.

A document's number changes when a store grows, and its id may be missing or repeated.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsd_dask.arrays import Ints
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.language.tokens import Tokens

CONTEXT_TOKENS = 14  # on each side of a concordance line
NONE = "none of these"  # the name for lines that fit no sense
# Two stretches of text around a word are one line if they are equal, or if they agree as far as
# both reach and that is at least so many bytes. A user's sentence thus finds its concordance line.
LEAST_OVERLAP = 40


@dataclass(frozen=True)
class LineLabel:
    """A use of a word, with the id of its sense. Blanks beside the keyword may have been lost."""

    word: str
    sense: str
    left: str
    keyword: str
    right: str
    document: str = ""


Sides = tuple[bytes, bytes]
"""The text to the left and right without blanks, each running away from the keyword."""


class Pins:
    """An index of labels by their text."""

    def __init__(self, labels: Sequence[LineLabel], words: Sequence[str]) -> None:
        self._words = words
        self._sides: list[Sides] = []
        self._by_opening: dict[tuple[object, ...], list[int]] = defaultdict(list)
        labelled = {label.word for label in labels}
        self.targets = [target for target, word in enumerate(words) if word in labelled]
        for label in labels:
            self.add(label)

    def add(self, label: LineLabel) -> None:
        sides = _sides(label.left, label.right)
        for opening in _openings(label.word, sides):
            self._by_opening[opening].append(len(self._sides))
        self._sides.append(sides)

    def find(self, tokens: Tokens, found: Occurrences) -> Ints:
        """For each occurrence, the number of its label, or -1."""
        numbers = np.full(len(found), -1)
        rows = np.flatnonzero(np.isin(found.target, self.targets))
        lines = Snippets.cut(tokens, found[rows], CONTEXT_TOKENS)
        for row, left, right in zip(rows, lines.left, lines.right, strict=True):
            numbers[row] = self.number_of(self._words[found.target[row]], left, right)
        return numbers

    def number_of(self, word: str, left: str, right: str) -> int:
        """This line's label, or -1. Of several, the latest of those that agree furthest."""
        sides = _sides(left, right)
        near = (self._by_opening.get(opening, ()) for opening in _openings(word, sides))
        matches = [(_overlap(sides, self._sides[each]), each) for own in near for each in own]
        overlap, number = max(matches, default=(0, -1))
        return number if overlap >= LEAST_OVERLAP else -1


def _sides(left: str, right: str) -> Sides:
    return "".join(left.split()).encode()[::-1], "".join(right.split()).encode()


def _openings(word: str, sides: Sides) -> list[tuple[object, ...]]:
    """Keys, of which two stretches that are one line share at least one."""
    half = LEAST_OVERLAP // 2
    long = [(word, side, text[:half]) for side, text in enumerate(sides) if len(text) >= half]
    return [*long] or [(word, *sides)]


def _overlap(one: Sides, other: Sides) -> int:
    pairs = [sorted(pair, key=len) for pair in zip(one, other, strict=True)]
    if not all(longer.startswith(shorter) for shorter, longer in pairs):
        return 0
    return sum(len(shorter) for shorter, _ in pairs) + LEAST_OVERLAP * (one == other)
