"""The unit of writing: a Zarr group that is written once, with a checksum in every file.

Zarr encodes and decodes in memory, and this module moves the bytes. Left to itself, Zarr would read
a missing chunk as zeros, and trust whatever metadata it finds.
"""

import hashlib
import json
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import google_crc32c
import numpy as np
import pyarrow as pa
import zarr
from zarr.buffer.cpu import Buffer
from zarr.codecs import BloscCodec, Crc32cCodec
from zarr.storage import MemoryStore, StorePath

from wsd_dask.arrays import strings_from_bytes, strings_to_bytes
from wsd_dask.errors import WsdError
from wsd_dask.store.files import delete, names_in, read_files, write_files

CHUNK_BYTES = 8 << 20
METADATA = "zarr.json"
_CODECS = BloscCodec(cname="lz4", clevel=5, shuffle="shuffle"), Crc32cCodec()


class DamageError(WsdError):
    """A file of a store is missing, or is not as it was written."""

    def __init__(self, url: str) -> None:
        super().__init__(url)

    def __str__(self) -> str:
        return (
            f"{self.args[0]} is missing or damaged. If the store was being updated, run this "
            "command again. If not, run `wsd index` on the store's sources again, which repairs it."
        )


def fingerprint(*settings: Any) -> str:
    """A name for whatever these settings produce."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:20]


def chunk_rows(values: np.ndarray) -> int:
    """How many rows like these fill a chunk."""
    return max(1, CHUNK_BYTES // max(1, values.itemsize * int(np.prod(values.shape[1:]))))


@dataclass(frozen=True)
class ArrayGroup:
    """A group of arrays. Its own metadata is written last, so it exists only once it is whole."""

    url: str
    owner: object = field(default=None, compare=False, repr=False)
    """What keeps a temporary store from being deleted while any part of it is in use."""

    def __truediv__(self, name: str) -> "ArrayGroup":
        return replace(self, url=f"{self.url}/{name}")

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return ArrayGroup, (self.url,)

    @property
    def name(self) -> str:
        return self.url.rsplit("/", 1)[-1]

    def attributes(self, *, checked: bool = True) -> dict[str, Any] | None:
        """The attributes, or None if the group does not exist."""
        metadata = self._metadata(checked=checked)
        if metadata is None:
            return None
        return {name: value for name, value in metadata["attributes"].items() if name != "members"}

    def exists(self) -> bool:
        return self._metadata() is not None

    def write(
        self,
        arrays: Mapping[str, Any] | None = None,
        attributes: Mapping[str, Any] | None = None,
        *,
        written: Collection[str] = (),
    ) -> None:
        """Write NumPy arrays and Arrow string arrays, then the attributes in one atomic step.

        ``written`` names the arrays and groups inside this one that are there already.
        """
        plain = {}
        for name, values in (arrays or {}).items():
            if isinstance(values, pa.Array):
                plain[f"{name}_utf8"], plain[f"{name}_offsets"] = strings_to_bytes(values)
            else:
                plain[name] = values
        for name, values in plain.items():
            self.write_array(name, values)
        attributes = {**(attributes or {}), "members": [*written, *plain]}
        metadata = {"zarr_format": 3, "node_type": "group", "attributes": attributes}
        write_files(self.url, {METADATA: _with_checksum(metadata)})

    def write_array(
        self,
        name: str,
        values: np.ndarray,
        attributes: dict[str, Any] | None = None,
        *,
        start: int = 0,
        length: int | None = None,
    ) -> None:
        """Write an array, or the whole chunks from row ``start`` of one that has this length."""
        shape = (len(values) if length is None else length, *values.shape[1:])
        chunk = (min(shape[0], chunk_rows(values)), *shape[1:])
        encoded: dict[str, Any] = {}
        array = zarr.create_array(
            MemoryStore(encoded),
            shape=shape,
            dtype=values.dtype,
            chunks=tuple(max(1, size) for size in chunk),
            compressors=_CODECS,
            attributes=attributes,
            config={"write_empty_chunks": True},
        )
        if values.size:
            array[start : start + len(values)] = values
        metadata = json.loads(encoded.pop(METADATA).to_bytes())
        files = {key: content.as_numpy_array().data for key, content in encoded.items()}
        write_files(f"{self.url}/{name}", {**files, METADATA: _with_checksum(metadata)})

    def read(self, name: str, rows: slice = slice(None)) -> np.ndarray:
        place = self / name
        metadata = place._metadata()
        if metadata is None:
            raise DamageError(place.url)
        try:
            encoded: dict[str, Any] = {}
            array = zarr.Array.from_dict(StorePath(MemoryStore(encoded)), metadata)
            keys = _chunks_of(array, rows)
            for key, content in zip(keys, read_files(place.url, keys), strict=True):
                encoded[key] = Buffer.from_bytes(content)
            return np.asarray(array[rows])
        except (FileNotFoundError, RuntimeError, ValueError, TypeError, KeyError) as error:
            raise DamageError(place.url) from error

    def read_strings(self, name: str, count: int | None = None) -> pa.Array:
        """A string array, or its first ``count`` entries."""
        offsets = self.read(f"{name}_offsets", slice(None if count is None else count + 1))
        return strings_from_bytes(self.read(f"{name}_utf8", slice(int(offsets[-1]))), offsets)

    def is_intact(self) -> bool:
        """Whether the group exists, and everything in it passes its checksum."""
        try:
            metadata = self._metadata()
            if metadata is None:
                return False
            if metadata.get("node_type") == "array":
                chunks = _chunks_of(zarr.Array.from_dict(StorePath(MemoryStore()), metadata))
                return all(_passes_crc32c(*read_files(self.url, [key])) for key in chunks)
        except (DamageError, FileNotFoundError):
            return False
        return all((self / name).is_intact() for name in metadata["attributes"].get("members", ()))

    def delete_if_damaged(self) -> None:
        """Of a folder that is no finished group, only the damaged groups in it are deleted."""
        if METADATA not in names_in(self.url):
            for child in self.children():
                child.delete_if_damaged()
        elif not self.is_intact():
            self.delete()

    def children(self) -> list["ArrayGroup"]:
        return [self / name for name in sorted(names_in(self.url)) if name != METADATA]

    def delete(self) -> None:
        # Its metadata goes first, so that an interrupted deletion leaves no false group.
        delete(self.url, first=METADATA)

    def keep_only(self, names: Collection[str]) -> None:
        """Delete every other group directly inside this one."""
        for child in self.children():
            if child.name not in names:
                child.delete()

    def _metadata(self, *, checked: bool = True) -> dict[str, Any] | None:
        try:
            (content,) = read_files(self.url, [METADATA])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, WsdError):
            raise
        except Exception as error:  # Every URL is first tried here, and each has its own errors.
            raise WsdError(
                f"Cannot read {self.url} ({error}). Check the address and the credentials."
            ) from error
        try:
            metadata = json.loads(content)
            checksum = metadata["attributes"].pop("checksum", None)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise DamageError(f"{self.url}/{METADATA}") from None
        # Format 1 has no checksums. Damage to the name "checksum" must not pass for that.
        is_signed = checksum is not None or b'"crc32:' in content
        if checked and is_signed and checksum != _checksum(metadata):
            raise DamageError(f"{self.url}/{METADATA}")
        return dict(metadata)


def _checksum(metadata: Mapping[str, Any]) -> str:
    return f"crc32:{zlib.crc32(json.dumps(metadata, sort_keys=True).encode()):08x}"


def _with_checksum(metadata: Mapping[str, Any]) -> bytes:
    attributes = {**metadata["attributes"], "checksum": _checksum(metadata)}
    return json.dumps({**metadata, "attributes": attributes}, indent=1).encode()


def _chunks_of(array: zarr.Array, rows: slice = slice(None)) -> list[str]:
    """The files that hold these rows. Arrays are cut into chunks along their first axis alone."""
    start, stop, _ = rows.indices(array.shape[0])
    if not array.size or start >= stop:
        return []
    numbers = range(start // array.chunks[0], (stop - 1) // array.chunks[0] + 1)
    return [array.metadata.encode_chunk_key((n, *[0] * (array.ndim - 1))) for n in numbers]


def _passes_crc32c(chunk: bytes) -> bool:
    """The check that Zarr's codec makes, without unpacking the chunk."""
    return google_crc32c.value(chunk[:-4]).to_bytes(4, "little") == chunk[-4:]
