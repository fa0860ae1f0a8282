"""The interface of encoders. Nothing outside one knows how it looks at text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from wsd_dask.arrays import Columns, Floats, State
from wsd_dask.contexts.blocks import Block, Vectors
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.passages import lottery, passages
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.errors import WsdError
from wsd_dask.language.tokens import Tokens

if TYPE_CHECKING:
    from wsd_dask.cluster import Cluster, Future

Rows = TypeVar("Rows", bound=Columns)
"""What an encoder needs of each occurrence: word ids, say, or the text around it."""

ENCODERS = {
    "bags": "wsd_dask.contexts.bags:BagEncoder",
    "second-order": "wsd_dask.contexts.second_order:SecondOrderEncoder",
    "cloze": "wsd_dask.contexts.cloze:ClozeEncoder",
    "pretrained": "wsd_dask.pretrained.encoder:PretrainedEncoder",
}


@dataclass(frozen=True)
class Thresholds:
    """When clusters of an encoder's vectors are one sense. See `merging` and `linkage`."""

    alike: float = 0.4  # groups of clusters that are more similar than this are one sense
    # A small group must be more unlike the rest than a large one, to stand apart. The bar is higher
    # when the number of senses is given, for then it would take the place of a large one.
    size_penalty: float = 0.06
    size_penalty_if_given: float = 0.2
    least_share: float = 0.025
    sharpness: float = 15.0  # scales the dot products of unit vectors to log probabilities
    contrast: Floats | float = 1.0  # weights of the dimensions, when means are compared
    by_linkage: bool = False  # whether they are for `discrimination.linkage`
    unrelated: float = 0.0  # there, the cosine that counts as no likeness at all


class Encoder(ABC, Generic[Rows]):
    """Turns occurrences into rows, which is cheap, and rows into what a model clusters.

    Rows are cut where the text is. Only they travel, to the worker that encodes and fits a word.
    """

    is_costly: ClassVar[bool] = False
    """If so, its vectors are made in many small tasks and kept, before they are needed."""

    @abstractmethod
    def cutter(self, tokens: Tokens, first_document: int = 0) -> Callable[[Occurrences], Rows]:
        """Prepare to cut rows from a batch, whose first document has this number in the corpus."""

    @abstractmethod
    def encode(self, rows: Rows, target: int) -> Block:
        """Encode rows of one target, in text order, among which a passage is always whole."""

    @property
    @abstractmethod
    def row_bytes(self) -> int:
        """About how much memory a row takes."""

    @property
    @abstractmethod
    def encoded_bytes(self) -> int:
        """And how much once it is encoded."""

    @abstractmethod
    def state(self) -> State:
        """All that `from_state` needs."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: State) -> Self: ...

    def tickets(self, tokens: Tokens, found: Occurrences, first_document: int, seed: int) -> Floats:
        """A number in [0, 1) for each occurrence. Samples take those with low numbers."""
        return lottery(passages(tokens, found, first_document), seed)

    def thresholds(self) -> Thresholds:
        return Thresholds()

    def substitutes(self, centres: Floats, typical: list[Snippets], count: int) -> list[list[str]]:
        """For each sense, words that could stand for its target, if the encoder can tell.

        A sense is given by the direction of its vectors' mean, and by a few typical uses.
        """
        return [[] for _ in typical]

    @classmethod
    def kind(cls) -> str:
        """The name under which a model folder records this class."""
        path = f"{cls.__module__}:{cls.__qualname__}"
        return next((kind for kind, own in ENCODERS.items() if own == path), path)


class VectorEncoder(Encoder[Rows]):
    """An encoder whose vectors mean the same for every target, so a classifier can use them too."""

    @abstractmethod
    def vectors(self, rows: Rows) -> Floats:
        """A float32 vector of length one for each row, from that row alone."""

    def encode(self, rows: Rows, target: int) -> Block:
        return Vectors.centre(self.vectors(rows))


def encoder_class(kind: str) -> type[Encoder[Any]]:
    """A user's class must be defined already. A model folder may not choose what is imported."""
    if kind in ENCODERS:
        return resolve_name(ENCODERS[kind])
    if defined := [cls for cls in _subclasses(Encoder) if cls.kind() == kind]:
        return defined[-1]  # a notebook's cell may have run more than once
    raise WsdError(
        f"This model needs the encoder {kind}. In Python, import or define that class first."
    )


def _subclasses(cls: Any) -> Iterator[type[Encoder[Any]]]:
    for subclass in cls.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


@dataclass(frozen=True)
class RemoteEncoder:
    """An `Encoder` that stays on the workers, and what the client needs to know of it."""

    future: "Future"
    row_bytes: int
    encoded_bytes: int
    thresholds: Thresholds
    is_costly: bool

    @classmethod
    def of(cls, cluster: "Cluster", encoder: "Future") -> Self:
        return cls(encoder, *cluster.gather(cluster.submit(_traits, encoder)))


def _traits(encoder: Encoder[Any]) -> tuple[int, int, Thresholds, bool]:
    return encoder.row_bytes, encoder.encoded_bytes, encoder.thresholds(), encoder.is_costly
