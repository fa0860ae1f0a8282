"""What a classifier's decisions rest on, in words."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.keyed import KeyedText

_BLOCK = 4096  # occurrences at a time, so that their features stay in the processor's cache
_CLUES = 3
_WEAKEST_CLUE = 0.05


class SenseClassifier(Protocol):
    """The linear model or the ensemble."""

    @property
    def inventory(self) -> Inventory: ...

    def decide(self, text: KeyedText, found: Occurrences) -> tuple[Ints, Floats]:
        """The senses, and (occurrences, senses) probabilities."""

    def margins(self, text: KeyedText, found: Occurrences, chosen: Ints, rival: Ints) -> Floats:
        """(occurrences, clues): how far each clue favours the chosen sense, in log odds."""

    def describe(self, text: KeyedText, found: Occurrences, clues: Ints) -> list[str]:
        """One clue of each occurrence, in words."""


def clues(classifier: SenseClassifier, text: KeyedText, found: Occurrences) -> list[str]:
    """What most favours each chosen sense over the next likeliest, in log odds."""
    evidence = ["the only sense"] * len(found)
    for rows in ambiguous_blocks(classifier.inventory, found):
        block, each = found[rows], np.arange(len(rows))
        chosen, probabilities = classifier.decide(text, block)
        probabilities[each, chosen] = -1
        rival = probabilities.argmax(1)
        margins = classifier.margins(text, block, chosen, rival)
        best = np.argsort(-margins, axis=1, kind="stable")[:, :_CLUES].T
        names = [classifier.describe(text, block, columns) for columns in best]
        sizes = margins[each, best].tolist()
        for i, row in enumerate(rows.tolist()):
            own = {name[i]: size[i] for name, size in zip(names, sizes, strict=True)}
            strong = [f"{name} ({size:+.1f})" for name, size in own.items() if size > _WEAKEST_CLUE]
            other = classifier.inventory.senses[block.target[i]][rival[i]]
            evidence[row] = f"not {other}: {'; '.join(strong) or 'no clear clue'}"
    return evidence


def ambiguous_blocks(inventory: Inventory, found: Occurrences) -> Iterator[Ints]:
    """The rows of the occurrences whose words have several senses."""
    rows = np.flatnonzero(inventory.widths[found.target] > 1)
    # One word's weights then stay in the cache too.
    rows = rows[np.argsort(found.target[rows], kind="stable")]
    return (rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK))
