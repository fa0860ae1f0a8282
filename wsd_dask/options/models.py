from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from wsd_dask.options.declare import Sweep, about, options
from wsd_dask.options.index import CountingOptions, SourceOptions

ModelName = Literal["cloze", "nb-local", "nb-global", "kmeans", "gaussian"]
MAX_SENSES = 100


@options
class ModelOptions(CountingOptions, SourceOptions):
    """How senses are told apart. In `wsd pseudowords`, several values of one option are a sweep."""

    _: KW_ONLY
    model: Annotated[
        Sweep[ModelName], about("Default: cloze; in `pseudowords`, the paper's four models.")
    ] = ()
    senses: Annotated[
        Sweep[Annotated[int, Field(ge=1, le=MAX_SENSES)] | Literal["auto"]],
        about("Senses for each word. Default: auto; in `pseudowords`, as many as it has halves."),
    ] = ()
    stem: Annotated[Sweep[bool], about("Stem the context words.")] = ()
    svd: Annotated[
        Sweep[NonNegativeInt],
        about("Reduce context vectors to this many dimensions; 0 for no SVD (kmeans, gaussian)."),
    ] = ()
    dimensions: Annotated[
        Sweep[Literal["global", "frequency", "chi2"]],
        about("The corpus's commonest words, or each target's own neighbours (kmeans, gaussian)."),
    ] = ()
    covariance: Annotated[
        Sweep[Literal["diagonal", "tied", "full"]], about("Default: diagonal (gaussian).")
    ] = ()
    smoothing: Annotated[
        Sweep[NonNegativeFloat], about("Added to each count. Default: 0.01 (nb-local, nb-global).")
    ] = ()
    seed: Annotated[int, about("Seed of every random choice.", ge=0, lt=2**32)] = 0
