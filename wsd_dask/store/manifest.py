"""A store as a whole: the manifest that names its segments, and the layers derived from them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import fsspec

from wsd_dask.errors import WsdError
from wsd_dask.formats.output import MARKER, output_folder
from wsd_dask.formats.streams import filesystem_of, is_url
from wsd_dask.store.group import ArrayGroup, fingerprint
from wsd_dask.store.locking import confirm_lock, locked
from wsd_dask.store.segment import Segment, SegmentFacts

FORMAT = "wsd-dask-store"
VERSION = 1


def root_of(location: str | Path) -> ArrayGroup:
    """Absolute, because workers have other working directories."""
    url = str(location).removeprefix("file://").rstrip("/")
    return ArrayGroup(url if is_url(url) else os.path.abspath(os.path.expanduser(url)))


def is_store(location: str | Path) -> bool:
    """Whether `wsd index` has written here, even if it did not finish."""
    return not fsspec.core.has_magic(str(location)) and any(
        (group.attributes() or {}).get("format") == FORMAT
        for group in (root_of(location), root_of(location) / "segments")
    )


@dataclass(frozen=True)
class Store:
    """An indexed corpus."""

    root: ArrayGroup
    language: str
    user_dictionary: tuple[str, ...]
    segments: list[Segment]
    sources: list[str]
    counting: dict[str, Any]  # the settings of the vocabulary and matrix made by `wsd index`
    duplicates: int = 0
    duplicates_dropped: bool = False
    ignored: Sequence[str] = ()
    spare: ArrayGroup | None = None  # takes the new layers of a store that cannot be written

    @classmethod
    def open(cls, location: str | Path) -> "Store":
        root = root_of(location)
        manifest = root.attributes() or {}
        if manifest.pop("format", None) != FORMAT:
            if is_store(location):
                raise WsdError(f"{location} is half-written. Run `wsd index` again to finish it.")
            raise WsdError(f"{location} is not a store. Make one with `wsd index SOURCE -o STORE`.")
        if (version := manifest.pop("version")) != VERSION:
            raise WsdError(
                f"{location} has format version {version}, and this wsd-dask reads version "
                f"{VERSION}. Upgrade wsd-dask."
            )
        manifest["user_dictionary"] = tuple(manifest["user_dictionary"])
        manifest["segments"] = numbered(
            [
                Segment(root / "segments" / entry.pop("name"), SegmentFacts(**entry))
                for entry in manifest["segments"]
            ]
        )
        return cls(root, **manifest)

    def commit(self, keep: Sequence[Segment] = ()) -> None:
        """Swap the manifest in, then delete what it no longer needs, apart from ``keep``."""
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "language": self.language,
            "user_dictionary": list(self.user_dictionary),
            "segments": [{"name": each.name, **asdict(each.facts)} for each in self.segments],
            "sources": self.sources,
            "counting": self.counting,
            "duplicates": self.duplicates,
            "duplicates_dropped": self.duplicates_dropped,
            "ignored": list(self.ignored),
        }
        confirm_lock(self.root.url)
        self.root.replace_attributes(manifest)
        (self.root / "segments").keep_only({each.name for each in [*self.segments, *keep]})
        _prepare_layers(self.root, self.content)
        (self.root / "layers").keep_only({self.content})

    @property
    def documents(self) -> int:
        return sum(segment.facts.documents for segment in self.segments)

    @property
    def words(self) -> int:
        return sum(segment.facts.words for segment in self.segments)

    @property
    def skipped(self) -> list[str]:
        return [entry for segment in self.segments for entry in segment.facts.skipped]

    @cached_property
    def content(self) -> str:
        return fingerprint([segment.name for segment in self.segments])

    def with_spare(self, folder: str | Path) -> "Store":
        return replace(self, spare=self.spare or root_of(folder))

    def layer(self, kind: str, settings: Any, *, apart: bool = False) -> ArrayGroup:
        """Where the layer with these settings is, or else where to write it.

        A layer that is to stay ``apart`` from the store's own goes into the spare folder.
        """
        name = f"{kind}-{fingerprint(settings)}"
        own = self.root / "layers" / self.content / name
        if own.exists() or (not apart and _prepare_layers(self.root, self.content)):
            return own
        if self.spare is None or not _prepare_layers(self.spare, self.content):
            raise WsdError(f"Cannot write to {self.root.url}. Check its permissions and the disk.")
        return self.spare / "layers" / self.content / name


def numbered(segments: Sequence[Segment]) -> list[Segment]:
    result, first = [], 0
    for segment in segments:
        result.append(replace(segment, first_document=first))
        first += segment.facts.documents
    return result


def _prepare_layers(root: ArrayGroup, content: str) -> bool:
    """Make the parent groups of a new layer, if writing is allowed."""
    # The superuser may write anywhere, but should respect a store that was made read-only.
    if os.path.isdir(root.url) and not os.stat(root.url).st_mode & 0o222:
        return False
    try:
        (root / "layers").replace_attributes({})
        (root / "layers" / content).replace_attributes({})
    except OSError:
        return False
    return True


@contextmanager
def writing(location: str | Path) -> Iterator[ArrayGroup]:
    """Hold a store for one job, and give its root."""
    root = root_of(location)
    if is_url(root.url):
        _refuse_other_files(root.url)
    with locked(root.url) if is_url(root.url) else output_folder(root.url, "index"):
        (root / "segments").replace_attributes({"format": FORMAT})
        yield root


def _refuse_other_files(url: str) -> None:
    files, path = filesystem_of(url)
    files.invalidate_cache()
    try:
        others = set() if is_store(url) else {*files.find(path)} - {f"{path}/{MARKER}", f"{path}/"}
    except OSError as error:
        raise WsdError(f"Cannot write to {url}: {error}.") from error
    if others:
        raise WsdError(
            f"{url} holds files that `wsd index` did not write, such as {max(others)}. Name a new "
            "or empty place."
        )
