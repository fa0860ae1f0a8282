"""Telling a word's own change from the drift of style that moves all words like it.

Two periods differ in the contexts of every word, and a word may split into senses along that
difference alone. Its vectors then move the same way as those of similar words.
"""

import numpy as np

from wsd_dask.arrays import Floats, unit_rows

PEERS = 100
LEAST_WORDS = 20  # with fewer, their common movement is not worth the name
_WORDS_AT_ONCE = 500


def drift_shares(means: Floats, movements: Floats) -> Floats:
    """For each word, the share of its movement that it has in common with its peers.

    ``means`` (words, d) say what the words mean, and ``movements`` (words, groups × d) how far
    each group's uses lie from that. The share is a squared cosine.
    """
    shares = np.zeros(len(means))
    if len(means) < LEAST_WORDS:
        return shares
    meanings, peers = unit_rows(means - means.mean(axis=0)), min(PEERS, len(means) - 1)
    dimensions = means.shape[1]
    is_present = np.count_nonzero(movements.reshape(len(means), -1, dimensions), axis=2) > 0
    for start in range(0, len(means), _WORDS_AT_ONCE):
        words = np.arange(start, min(start + _WORDS_AT_ONCE, len(means)))
        likeness = meanings[words] @ meanings.T
        likeness[np.arange(len(words)), words] = -np.inf
        is_peer = likeness >= np.partition(likeness, -peers, axis=1)[:, [-peers]]
        drift = is_peer.astype(movements.dtype) @ movements
        # In groups where a word is absent, it cannot follow.
        drift *= np.repeat(is_present[words], dimensions, axis=1)
        cosines = np.einsum("wd,wd->w", unit_rows(drift), unit_rows(movements[words]))
        shares[words] = np.clip(cosines, 0, 1) ** 2
    return shares
