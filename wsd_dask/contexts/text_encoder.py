"""The base of encoders that read the text itself: pretrained models, and a user's own."""

import json
import re
import zlib
from abc import abstractmethod
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Floats, State, positions_in, unit_rows
from wsd_dask.contexts.encoder import Thresholds, VectorEncoder
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.passages import lottery
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.space import Space
from wsd_dask.contexts.student import Glance
from wsd_dask.errors import WsdError
from wsd_dask.language.tokens import Tokens

if TYPE_CHECKING:  # it loads Zarr, which `wsd pinyin` has no time for
    from wsd_dask.contexts.kept_vectors import KeptVectors

USUAL_ALIKE = 0.82
_BYTES_PER_TOKEN = 8
_USUAL_DIMENSIONS = 1024
_HASHED_WORDS, _HASHED_DIMENSIONS = 8192, 512
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|\S")
_NOT_ITS_OWN = "_kept", "_hidden", "_calibration"


@dataclass(frozen=True)
class Calibration:
    """How to compare one encoder's vectors. See `discovery.calibration`."""

    space: Space
    alike: float
    unrelated: float

    def arrays(self) -> dict[str, np.ndarray]:
        return vars(self.space) | {"levels": np.array([self.alike, self.unrelated])}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        space = Space(**{name: array for name, array in arrays.items() if name != "levels"})
        return cls(space, *arrays["levels"].tolist())


class TextEncoder(VectorEncoder[Snippets]):
    """Subclass this, write `embed`, and pass an object as ``encoder=``.

    The object is pickled and sent to the workers. A model folder keeps its attributes, which must
    be NumPy arrays or fit JSON; for anything else, override `state` and `from_state`.
    """

    reach: int = 20
    """How many tokens on each side of the target `embed` is shown."""

    mask: ClassVar[str] = "[MASK]"
    """What `embed` is shown in place of the halves of a pseudoword."""

    is_costly: ClassVar[bool] = True

    _kept: "KeptVectors | None" = None
    _hidden: tuple[str, ...] = ()
    _calibration: Calibration | None = None

    @abstractmethod
    def embed(self, snippets: Snippets) -> Floats:
        """A vector for each snippet, such that uses in one sense point the same way."""

    def identity(self) -> str | None:
        """A name that changes whenever `embed` might. With one, a store keeps the vectors."""
        return None

    def for_job(self, kept: "KeptVectors | None", hidden: tuple[str, ...] = ()) -> Self:
        """A copy that embeds no snippet twice, and is never shown the ``hidden`` words."""
        return self._with(_kept=kept, _hidden=hidden)

    def calibrated(self, calibration: Calibration | None) -> Self:
        """A copy whose vectors lie in the calibration's space."""
        return self._with(_calibration=calibration)

    @property
    def kept(self) -> "KeptVectors | None":
        return self._kept

    @property
    def calibration(self) -> Calibration | None:
        return self._calibration

    def check(self) -> None:
        """Raise a `WsdError` if `embed` could not work, before a job starts."""

    def glance(self, snippets: Snippets) -> Glance:
        """What a `Student` sees. Here each word has a random vector, chosen by its hash."""
        return Glance.at(snippets, self.reach, _WORD.findall, str, _hashed_vectors)

    def emphasis(self) -> Floats | float:
        """The weight of each dimension, once all have been standardized."""
        return 1.0

    def thresholds(self) -> Thresholds:
        alike, unrelated = USUAL_ALIKE, 0.0
        if self._calibration:
            alike, unrelated = self._calibration.alike, self._calibration.unrelated
        return Thresholds(
            alike,
            size_penalty=0.06,
            size_penalty_if_given=0.1,
            least_share=0.015,
            sharpness=13 / (1 - unrelated),
            by_linkage=True,
            unrelated=unrelated,
        )

    def tickets(self, tokens: Tokens, found: Occurrences, first_document: int, seed: int) -> Floats:
        """Uses are drawn one by one. Those of one passage would teach too little for their cost."""
        return lottery((found.document.astype(np.int64) + first_document) << 32 | found.start, seed)

    def cutter(self, tokens: Tokens, first_document: int = 0) -> Callable[[Occurrences], Snippets]:
        if self._hidden:
            return partial(self._cut_masked, self._masked(tokens))
        return partial(Snippets.cut, tokens, reach=self.reach)

    def vectors(self, rows: Snippets) -> Floats:
        embed = self._embed_checked
        vectors = (self._kept.get(rows, embed) if self._kept else embed(rows)).astype(np.float32)
        return self._calibration.space.place(vectors) if self._calibration else vectors

    def keep(self, snippets: Snippets) -> None:
        """Embed these now, for a later `vectors`."""
        if self._kept:
            self._kept.get(snippets, self._embed_checked)

    @property
    def row_bytes(self) -> int:
        return 2 * self.reach * _BYTES_PER_TOKEN

    @property
    def encoded_bytes(self) -> int:
        return 4 * _USUAL_DIMENSIONS

    def state(self) -> State:
        own = {name: v for name, v in vars(self).items() if name not in _NOT_ITS_OWN}
        arrays = {name: value for name, value in own.items() if isinstance(value, np.ndarray)}
        settings = {name: value for name, value in own.items() if name not in arrays}
        try:
            json.dumps(settings)
        except TypeError as error:
            raise WsdError(
                f"{type(self).__name__} cannot be saved: {error}. Give it the methods state and "
                "from_state."
            ) from None
        return State(settings, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        encoder = cls.__new__(cls)
        vars(encoder).update(state.settings | state.arrays)
        return encoder

    def _with(self, **attributes: Any) -> Self:
        encoder = copy(self)
        vars(encoder).update(attributes)
        return encoder

    def _embed_checked(self, snippets: Snippets) -> Floats:
        """In 16 bits, as a store keeps them, so that tags are the same with a store and without."""
        vectors = np.asarray(self.embed(snippets), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(snippets) or not np.isfinite(vectors).all():
            raise WsdError(
                f"{type(self).__name__}.embed must give a row of finite numbers for each snippet. "
                f"For {len(snippets):,} it gave an array of shape {vectors.shape}."
            )
        return unit_rows(vectors).astype(np.float16)

    def _masked(self, tokens: Tokens) -> Tokens:
        is_hidden = np.append(positions_in(tokens.words, pa.array(self._hidden)) >= 0, False)
        mask = pa.scalar(self.mask, tokens.forms.type)
        return replace(tokens, forms=pc.if_else(is_hidden[tokens.form_words], mask, tokens.forms))

    def _cut_masked(self, masked: Tokens, found: Occurrences) -> Snippets:
        start = masked.offsets(found.first)
        moved = replace(found, start=start, end=start + len(self.mask))
        return Snippets.cut(masked, moved, self.reach)


def _hashed_vectors(words: list[str]) -> Floats:
    hashes = [zlib.crc32(word.lower().encode(errors="replace")) for word in words]
    return _random_table()[np.array(hashes, np.int64) % _HASHED_WORDS]


@cache
def _random_table() -> Floats:
    """From a hash, since saved students rely on it and NumPy's generators may change."""
    cells = lottery(np.arange(_HASHED_WORDS * _HASHED_DIMENSIONS), seed=0) - 0.5
    return unit_rows(cells.reshape(_HASHED_WORDS, -1).astype(np.float32))
