from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, Many, about, options


@options
class JobOptions:
    """For the commands that read a job file."""

    job: Annotated[Location, about("A TOML file with a [[step]] table for each command.")]
    _: KW_ONLY
    set: Annotated[
        Many[str], about("NAME=VALUE for ${NAME} in the job. Repeat a name to give a list.")
    ] = ()


@options
class RunOptions(JobOptions, ClusterOptions):
    """Run the steps of a job file on one cluster, skipping those that are done."""

    _: KW_ONLY
    output: Annotated[
        Location | None,
        about("Folder for the record of the run. Default: runs/ and the job's name."),
    ] = None
