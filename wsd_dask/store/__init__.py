"""The Zarr layout, its version and its write protocol. Only this package knows Zarr."""

from wsd_dask.store.group import ArrayGroup, DamageError, fingerprint
from wsd_dask.store.manifest import Store, is_store
from wsd_dask.store.segment import Segment, Tokenization

__all__ = [
    "ArrayGroup",
    "DamageError",
    "Segment",
    "Store",
    "Tokenization",
    "fingerprint",
    "is_store",
]
