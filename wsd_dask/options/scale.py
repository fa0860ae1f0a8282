from dataclasses import KW_ONLY
from typing import Annotated

from pydantic import PositiveInt

from wsd_dask.options.cluster import ConnectionOptions
from wsd_dask.options.declare import Location, Sweep, about, options
from wsd_dask.options.run import JobOptions


@options
class ScaleOptions(JobOptions, ConnectionOptions):
    """Time a job at several worker counts, and check that its results agree.

    Every run starts from nothing in a scratch folder. The job's own outputs are left alone.
    """

    _: KW_ONLY
    output: Annotated[Location, about("Folder for the figures, as JSON, CSV, SVG and HTML.")]
    workers: Annotated[
        Sweep[PositiveInt], about("Counts of local workers, or of the scheduler's.")
    ] = (1, 2)
    repeats: Annotated[int, about("Timed runs at each count, after a warm-up.", ge=1, le=100)] = 3
    weak: Annotated[bool, about("Give N workers N copies of the corpus.")] = False
