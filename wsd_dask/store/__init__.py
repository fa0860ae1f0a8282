"""The Zarr layout, its version and its write protocol. Only this package knows Zarr."""

from wsd_dask.store.group import ArrayGroup, fingerprint
from wsd_dask.store.manifest import Store, is_store
from wsd_dask.store.segment import Segment

__all__ = ["ArrayGroup", "Segment", "Store", "fingerprint", "is_store"]
