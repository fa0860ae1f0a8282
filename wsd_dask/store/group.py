"""The unit of writing: a Zarr group that one task writes once."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import fsspec
import numpy as np
import pyarrow as pa
import zarr
from zarr.codecs import BloscCodec
from zarr.errors import ContainsArrayError

from wsd_dask.arrays import strings_from_bytes, strings_to_bytes
from wsd_dask.errors import WsdError
from wsd_dask.formats.streams import filesystem_of

CHUNK_BYTES = 8 << 20
METADATA = "zarr.json"

# Zarr leaves its connections to object storage open until the process ends, which does no harm.
logging.getLogger("asyncio").addFilter(
    lambda record: not str(record.msg).startswith(("Unclosed client session", "Unclosed connector"))
)


def fingerprint(*settings: Any) -> str:
    """A name for whatever these settings produce."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class ArrayGroup:
    """A group of arrays. Its own metadata is written last, so it exists only once it is whole."""

    url: str

    def __truediv__(self, name: str) -> "ArrayGroup":
        return ArrayGroup(f"{self.url}/{name}")

    def attributes(self) -> dict[str, Any] | None:
        """The attributes, or None if the group does not exist."""
        files, path = filesystem_of(f"{self.url}/{METADATA}")
        try:
            return dict(json.loads(files.cat_file(path)).get("attributes", {}))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except ValueError:
            raise self._damaged(METADATA) from None
        except OSError:
            raise
        except Exception as error:  # Every URL is first tried here, and each has its own errors.
            raise WsdError(
                f"Cannot read {self.url} ({error}). Check the address and the credentials."
            ) from error

    def exists(self) -> bool:
        return self.attributes() is not None

    def write(
        self, arrays: Mapping[str, Any] | None = None, attributes: Mapping[str, Any] | None = None
    ) -> None:
        """Write NumPy arrays and Arrow string arrays, then the attributes."""
        for name, values in (arrays or {}).items():
            if isinstance(values, pa.Array):
                data, offsets = strings_to_bytes(values)
                self.write_array(f"{name}_utf8", data)
                self.write_array(f"{name}_offsets", offsets)
            else:
                self.write_array(name, values)
        zarr.open_group(self.url, mode="a", attributes=dict(attributes or {}))

    def replace_attributes(self, attributes: Mapping[str, Any]) -> None:
        """One atomic write, on a disk or in object storage."""
        if self.exists():
            zarr.open_group(self.url, mode="r+").attrs.put(dict(attributes))
        else:
            self.write(attributes=attributes)

    def write_array(
        self, name: str, values: np.ndarray, attributes: dict[str, Any] | None = None
    ) -> None:
        row_bytes = max(1, values[:1].nbytes)
        chunk = (min(len(values), CHUNK_BYTES // row_bytes), *values.shape[1:])
        create = partial(
            zarr.create_array,
            f"{self.url}/{name}",
            data=values,
            chunks=tuple(max(1, size) for size in chunk),
            compressors=BloscCodec(cname="lz4", clevel=5, shuffle="shuffle"),
            attributes=attributes,
            config={"write_empty_chunks": True},
        )
        try:
            create()
        except ContainsArrayError:
            # A task can run twice at once, as when a killed job is resumed. Replacing chunk by
            # chunk, with no deletion, keeps the array whole for whichever finishes first.
            earlier = zarr.open_array(f"{self.url}/{name}", mode="r+")
            if (earlier.shape, earlier.dtype) == (values.shape, values.dtype):
                earlier.with_config({"write_empty_chunks": True})[...] = values
            else:
                create(overwrite=True)

    def read(self, name: str, rows: slice = slice(None)) -> np.ndarray:
        try:
            array = zarr.open_array(f"{self.url}/{name}", mode="r", zarr_format=3)
            # Zarr would read a missing chunk as zeros.
            if array.nchunks_initialized == array.nchunks:
                return np.asarray(array[rows])
        except (FileNotFoundError, RuntimeError, ValueError) as error:
            raise self._damaged(name) from error
        raise self._damaged(name)

    def read_strings(self, name: str, count: int | None = None) -> pa.Array:
        """A string array, or its first ``count`` entries."""
        offsets = self.read(f"{name}_offsets", slice(None if count is None else count + 1))
        return strings_from_bytes(self.read(f"{name}_utf8", slice(int(offsets[-1]))), offsets)

    def keep_only(self, names: set[str]) -> None:
        """Delete every other group directly inside this one."""
        files, path = fsspec.url_to_fs(self.url)
        files.invalidate_cache()
        for child in files.ls(path, detail=False):
            if child.rsplit("/", 1)[-1] not in {*names, METADATA}:
                # Its metadata goes first, so that an interrupted deletion leaves no false group.
                for metadata in sorted(files.glob(f"{child}/**/{METADATA}"), key=len):
                    files.rm_file(metadata)
                if files.exists(child):
                    files.rm(child, recursive=True)

    def _damaged(self, name: str) -> WsdError:
        return WsdError(
            f"{self.url}/{name} is missing or damaged. If the store was being updated, run this "
            "command again; if not, index the corpus into a new store."
        )
