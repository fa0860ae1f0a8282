from dataclasses import KW_ONLY
from typing import Annotated

from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import Location, Many, Sweep, about, options
from wsd_dask.options.instances import Instances
from wsd_dask.options.marks import Mark
from wsd_dask.options.models import ModelOptions


@options
class DiscoverOptions(ModelOptions):
    """Find the senses of words, with a report to read and a model to tag with."""

    corpus: Annotated[Corpus, about("A store, or text to index on the way.")]
    words: Annotated[
        Many[str], about("Targets. Join forms by commas (bank,banks), and quote phrases.")
    ] = ()
    _: KW_ONLY
    output: Annotated[
        Location | None,
        about("Folder for the report, the tags and the model."),
        Mark.OPTIONAL_IN_PYTHON,
    ] = None
    words_file: Annotated[Location | None, about("File of targets, one on each line.")] = None
    top: Annotated[int | None, about("Take the N commonest content words.", ge=1)] = None
    whole_words: Annotated[
        bool, about("In Mandarin, pass over a target that is only a part of a longer word.")
    ] = False
    lemmas: Annotated[bool, about("Let each target cover its inflections.")] = False
    names: Annotated[bool, about("--no-names leaves out uses with a capital in mid-sentence.")] = (
        True
    )
    instances: Annotated[
        Instances, about("Cluster these instances, with the corpus as background.")
    ] = ()
    background: Annotated[Corpus, about("A larger corpus to learn what words mean from.")] = ()
    sample: Annotated[
        int | None,
        about(
            "Fit on about this many occurrences of each word; 0 for all. Default: 5,000, or with a "
            "pretrained encoder from 500 to 3,000.",
            ge=0,
        ),
    ] = None
    balance: Annotated[
        Sweep[str], about("Sample evenly over these fields, such as date or source.")
    ] = ()
    exact: Annotated[bool, about("Have a pretrained encoder read every occurrence.")] = False
    runs: Annotated[
        int | None,
        about("Keep the best of this many fits. Default: 3, or 1 for cloze.", ge=1, le=100),
    ] = None
