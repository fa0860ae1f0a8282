from collections.abc import Iterable
from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainValidator

from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import Location, about, options
from wsd_dask.options.index import SourceOptions
from wsd_dask.options.instances import HasColumns, Instances, as_sources
from wsd_dask.options.marks import Mark
from wsd_dask.options.models import EncoderChoice

Ngram = Annotated[Literal[2, 3], BeforeValidator(lambda n: {"2": 2, "3": 3}.get(str(n), n))]
Ratio = Annotated[float, Field(ge=0, le=1000)]
# Like `Instances`, but one argument on the command line, where the corpus takes all the others.
SeedInstances = Annotated[Location | HasColumns | Iterable[object], PlainValidator(as_sources)]


@options
class MiningOptions(SourceOptions):
    """For the commands that may mine a corpus."""

    _: KW_ONLY
    exclude: Annotated[
        Instances, about("Instances, such as a test set, whose sentences are never mined.")
    ] = ()
    seed: Annotated[
        int, about("Seed of the choice among surplus matches, and of any folds.", ge=0, lt=2**32)
    ] = 0


@options
class MineOptions(MiningOptions):
    """Find more instances of rare senses, by the N-grams of the labelled ones.

    With --encoder, a pretrained model labels the uses that a quick model doubts instead.
    """

    labelled: Annotated[SeedInstances, about("Labelled instances: a file, folder or glob.")]
    corpus: Annotated[Corpus, about("A store, or files, folders, globs or URLs.")]
    _: KW_ONLY
    output: Annotated[
        Location | None,
        about("The mined instances: .jsonl, or .csv, .tsv or .xlsx to review."),
        Mark.OPTIONAL_IN_PYTHON,
    ] = None
    ngram: Annotated[Ngram, about("Words in a pattern, the target's included.")] = 3
    ratio: Annotated[
        Ratio, about("Stop when a rare sense has this share of the commonest sense's count.")
    ] = 1.0
    patterns: Annotated[
        Location | None,
        about("Also write each pattern's yield and conflicts to this CSV file."),
        Mark.WRITTEN,
    ] = None
    encoder: Annotated[
        EncoderChoice | None, about("Label with this encoder: bert, or a name or folder.")
    ] = None
    limit: Annotated[
        int, about("With --encoder, the most uses to label for each rare sense.", ge=1)
    ] = 500
