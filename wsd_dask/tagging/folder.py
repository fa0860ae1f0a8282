"""A model folder: a JSON description and plain arrays. Loading one never runs code from it."""

import hashlib
import json
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from wsd_dask.arrays import Floats, Ints
from wsd_dask.contexts.occurrences import Occurrences, Targets
from wsd_dask.errors import WsdError
from wsd_dask.formats.output import local_path, output_file
from wsd_dask.language.tokens import Tokens

FORMAT = "wsd-dask-model"
VERSION = 1
DESCRIPTION = "model.json"


class Tagger(Protocol):
    """A model of either kind, as `wsd tag` sees it."""

    @property
    def language(self) -> str: ...

    @property
    def user_dictionary(self) -> tuple[str, ...]: ...

    @property
    def words(self) -> Sequence[str]: ...

    @property
    def targets(self) -> Targets:
        """For each word, the spellings to find in a corpus."""

    @property
    def senses(self) -> Sequence[Sequence[str]]: ...

    def predict(self, tokens: Tokens, occurrences: Occurrences) -> tuple[Ints, Floats]:
        """For each occurrence, an index into its word's senses, and that sense's probability."""


def save_model(
    folder: Path, kind: str, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """The description names its arrays and is swapped in last, so a folder is never half new."""
    digest = hashlib.sha256()
    for name, values in arrays.items():
        digest.update(name.encode())
        digest.update(np.ascontiguousarray(values).data)
    archive = folder / f"arrays-{digest.hexdigest()[:12]}.npz"
    with output_file(archive, keep_earlier=False) as draft:
        np.savez(draft, allow_pickle=False, **arrays)
    header = {"format": FORMAT, "version": VERSION, "kind": kind, "arrays": archive.name}
    with output_file(folder / DESCRIPTION, keep_earlier=False) as draft:
        draft.write_text(json.dumps({**header, "model": description}, ensure_ascii=False), "utf-8")
    for earlier in set(folder.glob("arrays-*.npz")) - {archive}:
        earlier.unlink()


def load_model(location: str | Path) -> Tagger:
    folder = local_path(location)
    if not (folder / DESCRIPTION).is_file():
        raise WsdError(
            f"{location} holds no model. Name the output of `wsd discover` or `wsd train`."
        )
    try:
        saved = json.loads((folder / DESCRIPTION).read_text("utf-8"))
        if (saved["format"], saved["version"]) != (FORMAT, VERSION):
            raise WsdError(
                f"{location} has model format version {saved['version']}, and this wsd-dask reads "
                f"version {VERSION}. Upgrade wsd-dask."
            )
        with np.load(folder / Path(saved["arrays"]).name, allow_pickle=False) as archive:
            arrays = dict(archive)
    except (KeyError, ValueError, EOFError, FileNotFoundError, zipfile.BadZipFile) as error:
        raise WsdError(f"The model in {location} is damaged ({error}). Make it again.") from error
    if saved["kind"] == "discovered":
        from wsd_dask.tagging.names import restore_with_names

        return restore_with_names(folder, saved["model"], arrays)
    from wsd_dask.identification.saved import restore

    return restore(saved["kind"], saved["model"], arrays)
