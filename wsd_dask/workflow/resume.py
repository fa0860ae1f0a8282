"""Knowing a finished step again: by its settings, its inputs and what it wrote."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wsd_dask import __version__
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.corpus.listing import list_files
from wsd_dask.formats.output import MARKER, own_outputs, write_json
from wsd_dask.store import fingerprint, is_store
from wsd_dask.store.locations import root_of
from wsd_dask.tagging.names import NAMES
from wsd_dask.workflow.job import Step

_EDITABLE = (".csv", ".tsv", ".jsonl", ".key")


def describe_inputs(step: Step) -> list[dict[str, Any]]:
    with own_outputs(*step.outputs):
        return [describe_input(location) for location in step.inputs]


def describe_input(location: str) -> dict[str, Any]:
    """Facts that change when the input does. A store's layers are derived, and do not count."""
    url = root_of(location).url
    if is_store(url):
        return {"location": url, "stamp": _store_stamp(url)}
    files = list_files(_files_in(url) if _is_output_folder(url) else [location])[0]
    size = sum(file.size for file in files)
    return {"location": url, "files": len(files), "bytes": size, "stamp": fingerprint(files)}


@dataclass(frozen=True)
class Receipt:
    """What a step last wrote, kept under the name of its outputs so that it outlasts any edit."""

    step: Step
    path: Path
    key: str

    @classmethod
    def of(cls, step: Step, inputs: list[dict[str, Any]], folder: Path) -> "Receipt":
        name = fingerprint([root_of(output).url for output in step.outputs[:1]])
        return cls(step, folder / "finished" / f"{name}.json", _key(step, inputs))

    def outcome(self) -> dict[str, Any] | None:
        """The earlier outcome, or None if the step has to run, which must not undo an edit."""
        try:
            saved = json.loads(self.path.read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            return None
        now = self._written()
        changed = [path for path, stamp in saved["written"].items() if now.get(path) != stamp]
        edited = [path for path in changed if path in now and self._is_editable(path)]
        if saved["key"] == self.key and changed == edited:
            for path in edited:
                announce(f"Keeping the edits to {path}. Delete the file to have it made again.")
            return saved["outcome"]
        if edited:
            raise WsdError(
                f"{edited[0]} was edited, and this step would now write it anew, because its "
                "settings, inputs or other outputs changed. Move the file aside, or give the step "
                "another output."
            )
        return None

    def save(self, outcome: dict[str, Any]) -> None:
        """A step without an output only prints, and is run every time."""
        step, key = self.step, self.key
        if {root_of(each).url for each in step.inputs} & {root_of(o).url for o in step.outputs}:
            key = _key(step, describe_inputs(step))  # its own result is no news for the next run
        if step.outputs:
            write_json(self.path, {"key": key, "written": self._written(), "outcome": outcome})

    def _written(self) -> dict[str, str]:
        stamps = {}
        for url in (root_of(output).url for output in self.step.outputs):
            if is_store(url):
                stamps[url] = _store_stamp(url)
            else:
                stamps |= {path: self._stamp(path) for path in _files_in(url)}
        return stamps

    def _stamp(self, path: str) -> str:
        if not self._is_editable(path):
            return f"{os.path.getsize(path)} {os.stat(path).st_mtime_ns}"
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _is_editable(self, path: str) -> bool:
        """Whether people review this file: a table that the step names, or the senses' names."""
        is_named = any(path == root_of(output).url for output in self.step.outputs)
        return path.lower().endswith(_EDITABLE) if is_named else os.path.basename(path) == NAMES


def _key(step: Step, inputs: list[dict[str, Any]]) -> str:
    return fingerprint(__version__, step.command, step.settings, inputs)


def _store_stamp(url: str) -> str:
    root = root_of(url)
    manifest = root.attributes() or {}
    segments = (root / "segments" / entry["name"] for entry in manifest.get("segments", ()))
    return fingerprint(manifest, all(segment.exists() for segment in segments))


def _is_output_folder(path: str) -> bool:
    return os.path.exists(os.path.join(path, MARKER))


def _files_in(path: str) -> list[str]:
    """The file itself, or a folder's own files, without hidden ones and editors' leavings."""
    paths = sorted(Path(path).glob("[!.~]*[!~]")) if os.path.isdir(path) else [Path(path)]
    return [str(each) for each in paths if each.is_file()]
