"""A context as the set of content words in its window, for naive Bayes."""

from dataclasses import dataclass

from wsd_dask.contexts.blocks import Bags
from wsd_dask.contexts.encoder import Encoder
from wsd_dask.contexts.windows import Windows


@dataclass(frozen=True)
class BagEncoder(Encoder):
    kind = "bags"

    def encode(self, windows: Windows, target: int) -> Bags:
        return Bags.of(windows.informants(), self.lens.content_words)

    @property
    def row_bytes(self) -> int:
        return 24 * self.lens.width
