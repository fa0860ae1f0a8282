from dataclasses import KW_ONLY
from typing import Annotated

from pydantic import PositiveFloat

from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import Location, Sweep, about, options
from wsd_dask.options.index import SourceOptions


@options
class PairsOptions(SourceOptions):
    """Propose pseudowords whose halves' frequencies fit a sense distribution."""

    corpus: Annotated[Corpus, about("A store, or text to index on the way.")]
    _: KW_ONLY
    shares: Annotated[Sweep[PositiveFloat], about("The share of each sense, such as 86,14.")]
    occurrences: Annotated[int, about("About how often each should occur.", ge=2)] = 3_000
    count: Annotated[int, about("How many to propose.", ge=1, le=10_000)] = 10
    seed: Annotated[int, about("Seed of the choice among words that fit.", ge=0)] = 0
    output: Annotated[Location | None, about("File to write, for `pseudowords --pairs`.")] = None
