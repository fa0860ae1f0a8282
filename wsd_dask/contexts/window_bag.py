"""A word's windows as a Dask Bag, for analyses of your own."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wsd_dask.contexts.occurrences import Targets, find
from wsd_dask.store import Segment, Store

if TYPE_CHECKING:
    import dask.bag


class Window(NamedTuple):
    """The normalized words on each side of one occurrence, in text order."""

    document: str
    start: int
    end: int
    before: list[str]
    after: list[str]


def window_bag(store: Store, word: str, width: int = 25) -> "dask.bag.Bag":
    """A lazy Bag of `Window`, with a partition for each segment. Commas join a word's forms."""
    import dask.bag

    forms = [form.strip() for form in word.split(",")]
    targets = Targets([forms], store.language, version=store.tokenizer)
    segments = dask.bag.from_sequence(store.segments, partition_size=1)
    return segments.map(_windows, targets=targets, width=width).flatten()


def _windows(segment: Segment, targets: Targets, width: int) -> list[Window]:
    tokens = segment.tokens()
    found, stream = find(tokens, targets), tokens.stream
    spellings = tokens.words.to_numpy(zero_copy_only=False)
    documents = segment.documents()["id"].take(found.document).to_pylist()
    first, stop = np.searchsorted(stream.tokens, [found.first, found.stop])
    begin = np.maximum(first - width, stream.bounds[found.document])
    finish = np.minimum(stop + width, stream.bounds[found.document + 1])
    return [
        Window(
            document,
            int(found.start[row]),
            int(found.end[row]),
            spellings[stream.ids[begin[row] : first[row]]].tolist(),
            spellings[stream.ids[stop[row] : finish[row]]].tolist(),
        )
        for row, document in enumerate(documents)
    ]
