"""Vectors that were costly to compute, kept in a store under a hash of their snippets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Floats, Ints, groups_of
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.formats.remote import filesystem_of
from wsd_dask.language.lookup import string_keys
from wsd_dask.store import ArrayGroup, fingerprint

ROWS_PER_CHUNK = 256


@dataclass(frozen=True)
class KeptVectors:
    """A folder for each keyword, of chunks that are written once, by whichever task made them."""

    group: ArrayGroup

    def get(self, snippets: Snippets, embed: Callable[[Snippets], Floats]) -> Floats:
        """The snippets' vectors. Those that are not here yet are embedded, and kept."""
        keys = string_keys(
            pa.array(snippets.left + "\0" + snippets.keyword + "\0" + snippets.right)
        )
        distinct, first, places = np.unique(keys, return_index=True, return_inverse=True)
        lowered = [keyword.lower() for keyword in snippets.keyword[first]]
        keywords, keyword_of = np.unique(lowered, return_inverse=True)
        vectors: dict[int, Floats] = {}
        for number, rows in groups_of(keyword_of):
            folder = self.group / fingerprint(str(keywords[number]))
            vectors |= _read(folder, distinct[rows])
            missing = rows[[key not in vectors for key in distinct[rows].tolist()]]
            for start in range(0, len(missing), ROWS_PER_CHUNK):
                chunk = missing[start : start + ROWS_PER_CHUNK]
                new_keys, new = distinct[chunk], embed(snippets[first[chunk]])
                (folder / fingerprint(new_keys.tolist())).write({"keys": new_keys, "vectors": new})
                vectors |= zip(new_keys.tolist(), new, strict=True)
        return np.array([vectors[key] for key in distinct.tolist()])[places]


def _read(folder: ArrayGroup, wanted: Ints) -> dict[int, Floats]:
    files, path = filesystem_of(folder.url)
    files.invalidate_cache()
    names = sorted(files.ls(path, detail=False)) if files.exists(path) else []
    found: dict[int, Floats] = {}
    for chunk in filter(ArrayGroup.exists, (folder / name.rsplit("/", 1)[-1] for name in names)):
        keys = chunk.read("keys")
        if (is_wanted := np.isin(keys, wanted)).any():
            found |= zip(keys[is_wanted].tolist(), chunk.read("vectors")[is_wanted], strict=True)
    return found
