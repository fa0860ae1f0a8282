from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import Location, about, options
from wsd_dask.options.marks import Mark
from wsd_dask.options.models import ModelOptions


@options
class PseudowordsOptions(ModelOptions):
    """Conflate words into pseudowords, and measure how well each model tells them apart."""

    train: Annotated[Corpus, about("The corpus to fit on: a store, file, folder or glob.")]
    test: Annotated[Corpus, about("The corpus to score on.")]
    _: KW_ONLY
    pairs: Annotated[Location, about("File with a pseudoword on each line, such as banana-moon.")]
    output: Annotated[
        Location | None,
        about("Folder for the tables, as HTML, JSON and CSV."),
        Mark.OPTIONAL_IN_PYTHON,
    ] = None
    runs: Annotated[int, about("Seeded runs of each model.", ge=1, le=100)] = 10
