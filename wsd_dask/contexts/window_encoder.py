"""What the encoders that read windows of word ids share."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from wsd_dask.arrays import Floats, Ints, State, kernel
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.windows import Windows, WindowVocabulary
from wsd_dask.language.tokens import Tokens


@dataclass(frozen=True)
class WindowEncoder(Encoder[Windows]):
    """A subclass's own fields are arrays, or None."""

    vocabulary: WindowVocabulary

    def cutter(self, tokens: Tokens, first_document: int = 0) -> Callable[[Occurrences], Windows]:
        return self.vocabulary.cutter(tokens, first_document).cut

    @property
    def row_bytes(self) -> int:
        return self.vocabulary.window_bytes

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.state().arrays.values())

    def __getstate__(self) -> dict[str, Any]:
        """Cached tables are larger than the encoder, and quick to make again."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def state(self) -> State:
        own = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        present = {name: array for name, array in own.items() if array is not None}
        return State({}, self.vocabulary.to_arrays() | present)

    @classmethod
    def from_state(cls, state: State) -> Self:
        own = (state.arrays.get(field.name) for field in fields(cls)[1:])
        return cls(WindowVocabulary.from_arrays(state.arrays), *own)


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
