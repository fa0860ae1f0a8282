from dataclasses import KW_ONLY
from typing import Annotated, Any, Protocol, TypeAlias

from pydantic import PlainValidator

from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.corpus import Corpus
from wsd_dask.options.declare import Location, about, options
from wsd_dask.options.marks import Mark
from wsd_dask.options.reading import ReadingOptions


class Predictor(Protocol):
    """A `wsd.Model`, or a result that holds one."""

    def predict(self, texts: Any) -> Any: ...


ModelChoice: TypeAlias = Annotated[Location | Predictor, PlainValidator(lambda given: given)]


@options
class TagOptions(ReadingOptions, ClusterOptions):
    """Give each use of a model's words its sense."""

    model: Annotated[ModelChoice, about("The output folder of `wsd discover` or `wsd train`.")]
    input: Annotated[Corpus, about("A corpus, a store, or instances.")]
    _: KW_ONLY
    output: Annotated[
        Location | None,
        about("A .jsonl, .parquet, .csv, .tsv, .xlsx or .key file."),
        Mark.OPTIONAL_IN_PYTHON,
    ] = None
    concordance: Annotated[
        bool, about("Add the text around each use, and its document's title and date.")
    ] = False
    evidence: Annotated[bool, about("Add what each decision rests on (trained models).")] = False
    exact: Annotated[bool, about("Have a pretrained encoder read every occurrence.")] = False
    graded: Annotated[bool, about("Add the probability of every sense of the word.")] = False
    vectors: Annotated[bool, about("Add each use's vector (discovered models, to Parquet).")] = (
        False
    )
