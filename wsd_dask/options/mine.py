from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from wsd_dask.options.declare import Location, Many, about, options
from wsd_dask.options.index import SourceOptions
from wsd_dask.options.marks import Mark

Ngram = Annotated[Literal[2, 3], BeforeValidator(lambda n: {"2": 2, "3": 3}.get(str(n), n))]
Ratio = Annotated[float, Field(ge=0, le=1000)]


@options
class MiningOptions(SourceOptions):
    """For the commands that may mine a corpus."""

    _: KW_ONLY
    exclude: Annotated[
        Many[Location], about("Instances, such as a test set, whose sentences are never mined.")
    ] = ()
    seed: Annotated[
        int, about("Seed of the choice among surplus matches, and of any folds.", ge=0, lt=2**32)
    ] = 0


@options
class MineOptions(MiningOptions):
    """Find more instances of rare senses, by the N-grams of the labelled ones."""

    labelled: Annotated[Location, about("Labelled instances: a file, folder or glob.")]
    corpus: Annotated[Many[Location], about("A store, or files, folders, globs or URLs.")]
    _: KW_ONLY
    output: Annotated[Location, about("The mined instances: .jsonl, or .csv or .tsv to review.")]
    ngram: Annotated[Ngram, about("Words in a pattern, the target's included.")] = 3
    ratio: Annotated[
        Ratio, about("Stop when a rare sense has this share of the commonest sense's count.")
    ] = 1.0
    patterns: Annotated[
        Location | None,
        about("Also write each pattern's yield and conflicts to this CSV file."),
        Mark.WRITTEN,
    ] = None
