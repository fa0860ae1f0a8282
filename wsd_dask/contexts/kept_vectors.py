"""Vectors that were costly to compute, kept in a store under a hash of their snippets."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Floats, Ints, groups_of
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.language.lookup import string_keys
from wsd_dask.store import ArrayGroup, DamageError, fingerprint

ROWS_PER_CHUNK = 256


@dataclass(frozen=True)
class KeptVectors:
    """A folder for each keyword, of chunks that are written once, by whichever task made them."""

    group: ArrayGroup

    def get(self, snippets: Snippets, embed: Callable[[Snippets], Floats]) -> Floats:
        """The snippets' vectors. Those that are not here yet are embedded, and kept."""
        distinct, first, places = np.unique(
            keys_of(snippets), return_index=True, return_inverse=True
        )
        lowered = [keyword.lower() for keyword in snippets.keyword[first]]
        keywords, keyword_of = np.unique(lowered, return_inverse=True)
        folders = [self.group / fingerprint(str(keyword)) for keyword in keywords]
        vectors: dict[int, Floats] = {}
        for number, rows in groups_of(keyword_of):
            vectors |= _read(folders[number], distinct[rows])

        missing = np.flatnonzero([key not in vectors for key in distinct.tolist()])
        missing = missing[np.argsort(keyword_of[missing], kind="stable")]
        for start in range(0, len(missing), ROWS_PER_CHUNK):
            chunk = missing[start : start + ROWS_PER_CHUNK]
            keys, new = distinct[chunk], embed(snippets[first[chunk]])
            for number, rows in groups_of(keyword_of[chunk]):
                group = folders[number] / fingerprint(keys[rows].tolist())
                group.write({"keys": keys[rows], "vectors": new[rows]})
            vectors |= zip(keys.tolist(), new, strict=True)
        return np.array([vectors[key] for key in distinct.tolist()])[places]


def keys_of(snippets: Snippets) -> Ints:
    return string_keys(pa.array(snippets.left + "\0" + snippets.keyword + "\0" + snippets.right))


def _read(folder: ArrayGroup, wanted: Ints) -> dict[int, Floats]:
    found: dict[int, Floats] = {}
    for chunk in folder.children():
        # A chunk that is unfinished or damaged only costs the time to embed its snippets again.
        with suppress(DamageError):
            keys = _keys_in(chunk.url)
            if (is_wanted := np.isin(keys, wanted)).any():
                vectors = chunk.read("vectors")[is_wanted]
                found |= zip(keys[is_wanted].tolist(), vectors, strict=True)
    return found


@lru_cache(maxsize=20_000)
def _keys_in(url: str) -> Ints:
    """A chunk is named after its keys, so they never change."""
    return ArrayGroup(url).read("keys")
