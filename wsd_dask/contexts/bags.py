"""A context as the set of content words in its window, for naive Bayes."""

from dataclasses import dataclass

from wsd_dask.contexts.blocks import Bags
from wsd_dask.contexts.window_encoder import WindowEncoder
from wsd_dask.contexts.windows import Windows


@dataclass(frozen=True)
class BagEncoder(WindowEncoder):
    def encode(self, rows: Windows, target: int) -> Bags:
        return Bags.of(rows.informants(), self.vocabulary.content_words)

    @property
    def encoded_bytes(self) -> int:
        return 24 * self.vocabulary.width
