"""A store as a whole: the manifest that names its segments, and the layers derived from them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from wsd_dask.errors import WsdError
from wsd_dask.formats.output import MARKER, output_folder
from wsd_dask.formats.remote import filesystem_of, is_url
from wsd_dask.store.group import ArrayGroup, DamageError, fingerprint
from wsd_dask.store.locations import root_of
from wsd_dask.store.locking import confirm_lock, locked
from wsd_dask.store.segment import Segment, SegmentFacts, Tokenization, fields_of

FORMAT = "wsd-dask-store"
VERSION = 2
# Layers of counts are of exactly the store's segments. These outlast the adding of a few more.
LASTING_LAYERS = ("cloze", "vectors")


class Basis(NamedTuple):
    """The corpus as it was when its lasting layers were last given up."""

    content: str
    words: int


def is_store(location: str | Path) -> bool:
    """Whether `wsd index` has written here, even if it did not finish or there is damage."""
    url = str(location)
    if is_url(url) and any(sign in url for sign in ("*", "?", "::")):
        return False
    # A web server may answer anything for a page that it lacks. The reader reports real faults.
    faults = (OSError, WsdError) if url.startswith("http") or not is_url(url) else (DamageError,)
    for group in (root_of(url), root_of(url) / "segments"):
        with suppress(*faults):
            if (group.attributes(checked=False) or {}).get("format") == FORMAT:
                return True
    return False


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
    reading: Mapping[str, Any] = field(default_factory=dict)  # the reading options that were given
    originals: Sequence[Segment] = ()  # the segments before duplicates were dropped, if any were
    basis: Basis | None = None
    spare: ArrayGroup | None = None  # takes the new layers of a store that cannot be written

    @classmethod
    def open(cls, location: str | Path | ArrayGroup) -> "Store":
        root = root_of(location)
        _require_known_version(root)
        manifest = root.attributes() or {}
        if manifest.get("format") != FORMAT:
            if is_store(root.url):
                raise WsdError(f"{root.url} is half-written. Run `wsd index` again to finish it.")
            raise WsdError(f"{root.url} is not a store. Make one with `wsd index SOURCE -o STORE`.")
        return cls._from_manifest(root, manifest)

    @classmethod
    def recover(cls, root: ArrayGroup) -> "Store | None":
        """The store that was last committed here, by the manifest's copy if need be."""
        _require_known_version(root)
        damage = None
        for group in (root, root / "segments"):
            try:
                if "segments" in (manifest := group.attributes() or {}):
                    return cls._from_manifest(root, manifest)
            except DamageError as error:
                damage = error
        if damage:
            raise WsdError(
                f"{root.url} is damaged, and has lost its list of sources and its settings. Index "
                "the corpus into a new store."
            ) from damage
        return None

    @classmethod
    def _from_manifest(cls, root: ArrayGroup, manifest: dict[str, Any]) -> "Store":
        del manifest["format"]
        if manifest.pop("version") == 1:
            manifest["reading"] = {"split": "file"}  # its default; it did not record any
        manifest["user_dictionary"] = tuple(manifest["user_dictionary"])
        if manifest.get("basis"):
            manifest["basis"] = Basis(*manifest["basis"])
        for name in ("segments", "originals"):
            manifest[name] = numbered(
                [
                    Segment(root / "segments" / entry.pop("name"), SegmentFacts(**entry))
                    for entry in manifest.get(name, ())
                ]
            )
        return cls(root, **manifest)

    def commit(self) -> None:
        """Swap the manifest in, then delete what it no longer needs."""
        if len({segment.facts.tokenizer for segment in self.segments}) > 1:
            raise RuntimeError("A store may not mix two versions of the tokenizer.")
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "language": self.language,
            "user_dictionary": self.user_dictionary,
            "segments": [{"name": each.name, **asdict(each.facts)} for each in self.segments],
            "originals": [{"name": each.name, **asdict(each.facts)} for each in self.originals],
            "sources": self.sources,
            "reading": dict(self.reading),
            "counting": self.counting,
            "duplicates": self.duplicates,
            "duplicates_dropped": self.duplicates_dropped,
            "ignored": self.ignored,
            "basis": self.basis,
        }
        confirm_lock(self.root.url)
        self.root.write(attributes=manifest)
        (self.root / "segments").write(attributes=manifest)
        (self.root / "segments").keep_only({s.name for s in [*self.segments, *self.originals]})
        _prepare_layers(self.root, self.content)
        (self.root / "layers").keep_only({self.content, self._lasting_content})
        if self._lasting_content != self.content:
            lasting = self.root / "layers" / self._lasting_content
            lasting.keep_only({each.name for each in lasting.children() if _is_lasting(each.name)})

    @property
    def documents(self) -> int:
        return sum(segment.facts.documents for segment in self.segments)

    @property
    def words(self) -> int:
        return sum(segment.facts.words for segment in self.segments)

    @property
    def skipped(self) -> list[str]:
        return [entry for segment in self.segments for entry in segment.facts.skipped]

    @property
    def as_read(self) -> Sequence[Segment]:
        """The segments with any duplicates still in."""
        return self.originals or self.segments

    @property
    def fields(self) -> tuple[str, ...]:
        """The columns of `Segment.documents` after id, title and date: source and those kept."""
        return fields_of(self.segments)

    @property
    def tokenizer(self) -> int:
        return self.segments[0].facts.tokenizer

    @property
    def tokenization(self) -> Tokenization:
        return Tokenization(self.language, self.user_dictionary, self.tokenizer)

    @cached_property
    def content(self) -> str:
        return fingerprint([segment.name for segment in self.segments])

    @property
    def _lasting_content(self) -> str:
        return self.basis.content if self.basis else self.content

    def with_spare(self, folder: str | Path) -> "Store":
        return replace(self, spare=self.spare or root_of(folder))

    def layer(self, kind: str, settings: Any, *, apart: bool = False) -> ArrayGroup:
        """Where the layer with these settings is, or else where to write it.

        A layer that is to stay ``apart`` from the store's own goes into the spare folder.
        """
        name = f"{kind}-{fingerprint(settings)}"
        content = self._lasting_content if _is_lasting(name) and not apart else self.content
        own = self.root / "layers" / content / name
        if own.exists() or (not apart and _prepare_layers(self.root, content)):
            return own
        if self.spare is None or not _prepare_layers(self.spare, self.content):
            raise WsdError(f"Cannot write to {self.root.url}. Check its permissions and the disk.")
        return self.spare / "layers" / self.content / name

    def layers(self) -> list[ArrayGroup]:
        """All that the store itself has for this corpus, finished or not."""
        contents = dict.fromkeys([self.content, self._lasting_content])
        return [layer for name in contents for layer in (self.root / "layers" / name).children()]


def numbered(segments: Sequence[Segment]) -> list[Segment]:
    """The segments of one corpus, each knowing its place there and the corpus's fields."""
    result, first, fields = [], 0, fields_of(segments)
    for segment in segments:
        result.append(replace(segment, first_document=first, fields=fields))
        first += segment.facts.documents
    return result


def _is_lasting(layer: str) -> bool:
    return layer.rpartition("-")[0] in LASTING_LAYERS


def _require_known_version(root: ArrayGroup) -> None:
    """A later version may also keep its checksums in another way."""
    with suppress(DamageError):
        version = (root.attributes(checked=False) or {}).get("version")
        if isinstance(version, int) and version > VERSION and is_store(root.url):
            raise WsdError(
                f"{root.url} has format version {version}, and this wsd-dask reads up to version "
                f"{VERSION}. Upgrade wsd-dask."
            )


def _prepare_layers(root: ArrayGroup, content: str) -> bool:
    """Make the parent groups of a new layer, if writing is allowed."""
    # The superuser may write anywhere, but should respect a store that was made read-only.
    if os.path.isdir(root.url) and not os.stat(root.url).st_mode & 0o222:
        return False
    try:
        (root / "layers").write()
        (root / "layers" / content).write()
    except OSError:
        return False
    return True


@contextmanager
def writing(location: str | Path | ArrayGroup) -> Iterator[ArrayGroup]:
    """Hold a store for one job, and give its root."""
    root = root_of(location)
    if is_url(root.url):
        _refuse_other_files(root.url)
    with locked(root.url) if is_url(root.url) else output_folder(root.url, "index"):
        yield root


def mark_as_store(root: ArrayGroup) -> None:
    """Before the first segment is written, so that an unfinished store is known for one."""
    if not (root / "segments").is_intact():
        (root / "segments").write(attributes={"format": FORMAT})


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
