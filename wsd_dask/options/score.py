from dataclasses import KW_ONLY
from typing import Annotated, Literal

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Many, about, options
from wsd_dask.options.instances import Instances
from wsd_dask.options.reading import EncodingOptions


@options
class ScoreOptions(EncodingOptions, ClusterOptions):
    """Compare predicted senses or clusters with gold labels.

    It needs no cluster. If one is named, the resampling runs there.
    """

    gold: Annotated[Instances, about("Instances, tags or a key: a file, folder or glob.")]
    predicted: Annotated[Instances, about("The predictions for the same ids, in any such form.")]
    _: KW_ONLY
    kind: Annotated[
        Literal["auto", "senses", "clusters"],
        about("Whether predictions name the gold's senses, or are clusters to match with them."),
    ] = "auto"
    word: Annotated[Many[str], about("Score only this word, and show its confusion table.")] = ()
    resamples: Annotated[
        int, about("Bootstrap resamples for the 95% intervals; 0 for none.", ge=0, le=100_000)
    ] = 1000
    seed: Annotated[int, about("Seed of the resampling and the random baseline.", ge=0)] = 0
