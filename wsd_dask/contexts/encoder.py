"""The interface of encoders. A new one is a module with a subclass, and a line in `ENCODERS`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from wsd_dask.arrays import Floats, Ints, kernel, strings_from_bytes, strings_to_bytes
from wsd_dask.contexts.blocks import Block
from wsd_dask.contexts.windows import Lens, Windows
from wsd_dask.language.conflation import Conflation

if TYPE_CHECKING:
    from wsd_dask.cluster import Cluster, Future

ENCODERS = {
    "bags": "wsd_dask.contexts.bags:BagEncoder",
    "second-order": "wsd_dask.contexts.second_order:SecondOrderEncoder",
    "cloze": "wsd_dask.contexts.cloze:ClozeEncoder",
}


@dataclass(frozen=True)
class Encoder(ABC):
    """Turns windows into what a model clusters. Its other fields are arrays, or None."""

    lens: Lens

    kind: ClassVar[str]

    @abstractmethod
    def encode(self, windows: Windows, target: int) -> Block:
        """Encode windows of one target, among which a passage is always whole."""

    @property
    @abstractmethod
    def row_bytes(self) -> int:
        """About how much memory an encoded context takes."""

    def contrast(self) -> Floats | float:
        """Weights for the dimensions, when the means of clusters are compared."""
        return 1.0

    def substitutes(self, centres: Floats, count: int) -> list[list[str]]:
        """For each mean of contexts, words that would fit their gaps, if the encoder can tell."""
        return [[] for _ in centres]

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.to_arrays().values())

    def to_arrays(self) -> dict[str, np.ndarray]:
        lens = self.lens
        utf8, offsets = strings_to_bytes(lens.vocabulary)
        own = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return {
            "vocabulary_utf8": utf8,
            "vocabulary_offsets": offsets,
            "frequency": lens.frequency,
            "idf": lens.idf,
            "width": np.array([lens.width]),
            "stem_language": np.frombuffer(
                (lens.conflation.stem_language or "").encode(), np.uint8
            ),
            **{name: array for name, array in own.items() if array is not None},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        lens = Lens(
            strings_from_bytes(arrays["vocabulary_utf8"], arrays["vocabulary_offsets"]),
            arrays["frequency"],
            arrays["idf"],
            int(arrays["width"][0]),
            Conflation(arrays["stem_language"].tobytes().decode() or None),
        )
        return cls(lens, *(arrays.get(field.name) for field in fields(cls)[1:]))


@dataclass(frozen=True)
class RemoteEncoder:
    """An `Encoder` that stays on the workers, and what the client needs to know of it."""

    future: "Future"
    row_bytes: int
    window_bytes: int
    content_words: int
    contrast: Floats | float

    @classmethod
    def of(cls, cluster: "Cluster", encoder: "Future") -> Self:
        return cls(encoder, *cluster.gather(cluster.submit(_traits, encoder)))


def _traits(encoder: Encoder) -> tuple[int, int, int, Floats | float]:
    lens = encoder.lens
    return encoder.row_bytes, lens.window_bytes, lens.content_words, encoder.contrast()


def encoder_class(kind: str) -> type[Encoder]:
    return resolve_name(ENCODERS[kind])


@kernel
def sum_vectors(
    words: Ints, table: Floats | Ints, word_weights: Floats, slot_weights: Floats
) -> Floats:
    """For each row of ids, the weighted sum of their rows of ``table``. Other ids add nothing.

    The words that count are listed first and then added four at a time, so that their vectors are
    fetched from memory together.
    """
    sums, slots = np.zeros((len(words), table.shape[1]), np.float32), words.shape[1]
    ids, weights = np.zeros(slots + 4, np.int64), np.zeros(slots + 4, np.float32)
    for row in range(len(words)):
        count = 0
        for slot in range(slots):
            is_known = (words[row, slot] >= 0) & (words[row, slot] < len(word_weights))
            ids[count] = word = words[row, slot] * is_known
            weights[count] = word_weights[word] * slot_weights[slot]
            count += is_known
        for i in range(count, count + 4):
            ids[i], weights[i] = 0, 0
        total = sums[row]
        for i in range(0, count, 4):
            a, b, c, d = table[ids[i]], table[ids[i + 1]], table[ids[i + 2]], table[ids[i + 3]]
            of_a, of_b, of_c, of_d = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
            for j in range(len(total)):
                total[j] += of_a * a[j] + of_b * b[j] + of_c * c[j] + of_d * d[j]
    return sums
