"""The original text around occurrences."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_dask.arrays import Columns
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.language.tokens import Tokens


@dataclass(frozen=True)
class Snippets(Columns):
    """Three arrays of strings, with an entry for each occurrence.

    ``left + keyword + right`` is a stretch of the document, exactly as it was written.
    """

    left: np.ndarray
    keyword: np.ndarray
    right: np.ndarray

    @classmethod
    def cut(cls, tokens: Tokens, found: Occurrences, reach: int) -> Self:
        """With up to ``reach`` tokens on each side."""
        start = np.maximum(found.first - reach, tokens.bounds[found.document])
        stop = np.minimum(found.stop + reach, tokens.bounds[found.document + 1])
        begins = found.start - tokens.offsets(start)
        ends = begins + found.end - found.start
        texts = tokens.text(start, stop).to_pylist()
        spans = list(zip(texts, begins.tolist(), ends.tolist(), strict=True))
        return cls(
            np.array([text[:begin] for text, begin, _ in spans], object),
            np.array([text[begin:end] for text, begin, end in spans], object),
            np.array([text[end:] for text, _, end in spans], object),
        )

    @property
    def nbytes(self) -> int:
        return sum(map(str.__sizeof__, (*self.left, *self.keyword, *self.right)))
