"""The interface between a model and what decides its senses, however that was fitted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from wsd_dask.arrays import Bools, Floats, Ints, State
from wsd_dask.contexts.blocks import Block
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.language.tokens import Tokens


@dataclass(frozen=True)
class Decision:
    """The senses of some of a batch's occurrences. A sense is numbered within its word."""

    rows: Ints  # which occurrences
    sense: Ints
    probabilities: Floats  # (rows, senses), padded with zeros if the words differ
    block: Block | None = None  # their contexts, if they are of one word and were encoded


class Classifier(Protocol):
    @property
    def kind(self) -> str:
        """Its name in a model folder. See `tagging.folder.CLASSIFIERS`."""

    @property
    def encoder(self) -> Encoder[Any] | None: ...

    def decide(
        self, tokens: Tokens, found: Occurrences, must_encode: Bools | None = None
    ) -> Iterator[Decision]:
        """Decide a few thousand occurrences at a time. Those passed over have the first sense.

        ``must_encode`` marks occurrences whose contexts are wanted even if the sense is certain.
        """

    def explain(self, tokens: Tokens, found: Occurrences) -> list[str]:
        """What each decision rests on."""

    def state(self) -> State:
        """All that it needs besides the model's words and senses, and the encoder."""
