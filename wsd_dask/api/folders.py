"""The folders of a command whose ``output`` may be left out in Python."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wsd_dask.formats.output import OutputFolder, replacing_folder, scratch_beside


@contextmanager
def result_folder(location: str | Path | None, command: str) -> Iterator[OutputFolder]:
    """With no location, a temporary folder that lasts while anything refers to what is yielded."""
    if location is not None:
        with replacing_folder(location, command) as output:
            yield output
        return
    root = Path(tempfile.mkdtemp(prefix="wsd-"))
    output = OutputFolder(root / "result", root / "result", root / "scratch")
    weakref.finalize(output, shutil.rmtree, root, ignore_errors=True)
    output.draft.mkdir()
    output.scratch.mkdir()
    yield output


@contextmanager
def scratch_folder(file: str | Path | None, command: str) -> Iterator[Path]:
    """Beside the output file if there is one, where other machines are likeliest to see it."""
    if file is not None:
        with scratch_beside(file, command) as scratch:
            yield scratch
    else:
        with tempfile.TemporaryDirectory(prefix="wsd-") as temporary:
            yield Path(temporary)
