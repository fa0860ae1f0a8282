"""Output files and folders, written so that nothing of the user's is lost."""

from wsd_dask.formats.output.files import (
    is_own_output,
    output_file,
    own_outputs,
    scratch_beside,
    write_json,
)
from wsd_dask.formats.output.folders import OutputFolder, output_folder, replacing_folder
from wsd_dask.formats.output.workspace import MARKER, local_path

__all__ = [
    "MARKER",
    "OutputFolder",
    "is_own_output",
    "local_path",
    "output_file",
    "output_folder",
    "own_outputs",
    "replacing_folder",
    "scratch_beside",
    "write_json",
]
