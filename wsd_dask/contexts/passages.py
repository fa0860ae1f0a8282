"""Passages: the stretches of a document that are sampled, or left out, together."""

import numpy as np

from wsd_dask.arrays import Floats, Ints, scramble
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.language.tokens import Tokens

# Long documents change their subject, so they are cut into passages of this many tokens.
PASSAGE = 4096


def passages(tokens: Tokens, found: Occurrences, first_document: int) -> Ints:
    """The same whatever the sharding, since documents are numbered through the corpus."""
    within = (found.first - tokens.bounds[found.document]) // PASSAGE
    return (found.document.astype(np.int64) + first_document) << 20 | within


def lottery(places: Ints, seed: int) -> Floats:
    """A seeded number in [0, 1) for each place in a corpus. Samples take those with low numbers."""
    return (scramble(places, seed) >> np.uint64(11)) / 2**53
