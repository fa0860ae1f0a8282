"""A Hugging Face model as a text encoder. Importing this does not import torch."""

from dataclasses import dataclass
from importlib.resources import as_file, files
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wsd_dask.arrays import Floats
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.student import Glance
from wsd_dask.contexts.text_encoder import Calibration, TextEncoder
from wsd_dask.pretrained.checkpoint import Checkpoint, require_extra
from wsd_dask.pretrained.pieces import HIDDEN
from wsd_dask.pretrained.substitutes import best_substitutes, prompt_for

if TYPE_CHECKING:
    from wsd_dask.pretrained.network import Network

BLANK_EMPHASIS = 1.5
RECIPE = 1  # changes whenever the same weights would give other vectors


@dataclass(unsafe_hash=True)
class PretrainedEncoder(TextEncoder):
    """The network's state at the target and, if it is ``prompted``, at a blank just after it."""

    name: str
    revision: str
    language: str
    prompted: bool

    mask: ClassVar[str] = HIDDEN

    def embed(self, snippets: Snippets) -> Floats:
        network, prompt = self._network(), self._prompt()
        texts = zip(snippets.left, snippets.keyword, snippets.right, strict=True)
        states = network.read(network.splitter.passages(texts, self.reach, prompt))
        return np.hstack([states.keyword, states.blank]) if prompt else states.keyword

    def identity(self) -> str:
        return f"{self.revision} {self.language} {self.prompted} {RECIPE}"

    def check(self) -> None:
        self.checkpoint.folder()

    def emphasis(self) -> Floats | float:
        return np.repeat([1, BLANK_EMPHASIS], self._network().width) if self._prompt() else 1.0

    def glance(self, snippets: Snippets) -> Glance:
        """With the network's own vectors of word pieces."""
        network = self._network()
        splitter = network.splitter
        return Glance.at(snippets, self.reach, splitter.ids, splitter.word, network.piece_vectors)

    def substitutes(self, centres: Floats, typical: list[Snippets], count: int) -> list[list[str]]:
        return best_substitutes(self._network(), typical, self.language, count)

    def shipped_calibration(self) -> Calibration | None:
        """A recommended model's, so that its users need not wait for one."""
        shipped = files(__package__) / "calibrations" / self.calibration_file
        if not (self.prompted and shipped.is_file()):
            return None
        with as_file(shipped) as path, np.load(path) as arrays:
            return Calibration.from_arrays(dict(arrays))

    @property
    def calibration_file(self) -> str:
        return f"{self.name.replace('/', '--')}.{self.language}.npz"

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.name, self.revision)

    def _prompt(self) -> str:
        # A Mandarin word takes several blanks, and they tell its senses no better apart.
        is_useful = self.prompted and self.language != "zh" and self._network().head is not None
        return prompt_for(self.language) if is_useful else ""

    def _network(self) -> "Network":
        require_extra()
        from wsd_dask.pretrained.network import load

        return load(self.checkpoint)
