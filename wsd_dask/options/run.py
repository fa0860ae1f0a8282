from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY
from typing import Annotated, Any

from pydantic import BeforeValidator

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, about, listed, options


def _assignments(given: Any) -> list[Any]:
    if isinstance(given, Mapping):
        return [f"{name}={value}" for name, values in given.items() for value in listed(values)]
    return listed(given)


@options
class JobOptions:
    """For the commands that read a job file."""

    job: Annotated[Location, about("A TOML file with a [[step]] table for each command.")]
    _: KW_ONLY
    set: Annotated[
        Sequence[str] | str | Mapping[str, Any],
        BeforeValidator(_assignments),
        about("NAME=VALUE for ${NAME} in the job. Repeat a name to give a list."),
    ] = ()


@options
class RunOptions(JobOptions, ClusterOptions):
    """Run the steps of a job file on one cluster, skipping those that are done."""

    _: KW_ONLY
    output: Annotated[
        Location | None,
        about("Folder for the record of the run. Default: runs/ and the job's name."),
    ] = None
