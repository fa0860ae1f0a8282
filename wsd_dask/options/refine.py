from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import Location, Many, about, options
from wsd_dask.options.index import SourceOptions
from wsd_dask.options.instances import Instances
from wsd_dask.options.marks import Mark
from wsd_dask.options.tag import ModelChoice


@options
class RefineOptions(SourceOptions):
    """Learn from corrections to discovered senses, and write their report anew."""

    senses: Annotated[ModelChoice, about("The output folder of `wsd discover` or `wsd refine`.")]
    corpus: Annotated[Corpus, about("What the senses were found in: a corpus, or instances.")]
    _: KW_ONLY
    output: Annotated[
        Location | None,
        about("Folder for the report, the tags and the model. It may be SENSES itself."),
        Mark.OPTIONAL_IN_PYTHON,
    ] = None
    labels: Annotated[
        Instances, about("The report's download, an edited concordance, or labelled instances.")
    ] = ()
    divide: Annotated[Many[str], about("A sense to divide in two, by its id or name.")] = ()
    background: Annotated[
        Corpus, about("The corpus that `wsd discover` learnt from, if that was another.")
    ] = ()
    exact: Annotated[bool, about("Have a pretrained encoder read every occurrence.")] = False
    seed: Annotated[int, about("Seed of every random choice.", ge=0, lt=2**32)] = 0
