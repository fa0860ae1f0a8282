import os
from dataclasses import KW_ONLY
from typing import Annotated, Any, Literal, Protocol, TypeAlias

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PlainValidator

from wsd_dask.options.declare import Many, Sweep, about, options
from wsd_dask.options.index import CountingOptions, SourceOptions


class AnyEncoder(Protocol):
    """A `wsd.TextEncoder`, which is too heavy to import here."""

    def embed(self, snippets: Any) -> Any: ...


def _encoder_choice(value: Any) -> Any:
    if isinstance(value, str | os.PathLike):
        return name.lower() if (name := str(value)).lower() in ("cloze", "bert") else name
    if isinstance(value, type) or not hasattr(value, "for_job"):
        raise ValueError(f"An encoder is a name or a wsd.TextEncoder object, and not {value!r}.")
    return value


ModelName = Literal["cloze", "merge", "nb-local", "nb-global", "kmeans", "gaussian"]
EncoderChoice: TypeAlias = Annotated[str | AnyEncoder, PlainValidator(_encoder_choice)]
MAX_SENSES = 100


@options
class ModelOptions(CountingOptions, SourceOptions):
    """How senses are told apart. In `wsd pseudowords`, several values of one option are a sweep."""

    _: KW_ONLY
    model: Annotated[
        Sweep[ModelName],
        about(
            "How contexts are clustered. merge splits them finely and merges what is alike; cloze "
            "is merge with that encoder. Default: merge; in `pseudowords`, the paper's other four."
        ),
    ] = ()
    encoder: Annotated[
        Many[EncoderChoice],
        about(
            "What turns a context into a vector: cloze, which is learnt from the corpus; bert; "
            "or a Hugging Face name or folder. In Python, also a wsd.TextEncoder."
        ),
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
