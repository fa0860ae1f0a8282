from dataclasses import KW_ONLY
from datetime import date
from typing import Annotated

from wsd_dask.options.declare import Location, about, options
from wsd_dask.options.marks import Mark
from wsd_dask.options.tag import ModelChoice


@options
class CompareOptions:
    """Rank words by how much their senses differ between periods, sources or other groups.

    It reads the tags alone, and needs no cluster.
    """

    senses: Annotated[
        ModelChoice, about("The output of `wsd discover` or `wsd refine`, or tags as Parquet.")
    ]
    _: KW_ONLY
    by: Annotated[str, about("date, year, month, source, or a kept field.", min_length=1)]
    at: Annotated[
        str | int | date | None,
        about("Compare what is before this date with the rest."),
    ] = None
    output: Annotated[
        Location | None, about("Folder for change.html and change.csv."), Mark.OPTIONAL_IN_PYTHON
    ] = None
    seed: Annotated[int, about("Seed of the resampling.", ge=0, lt=2**31)] = 0
