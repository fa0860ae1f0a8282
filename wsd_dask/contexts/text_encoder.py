"""The base of encoders that read the text itself: pretrained models, and a user's own."""

import json
from abc import abstractmethod
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Floats, State, positions_in, unit_rows
from wsd_dask.contexts.encoder import VectorEncoder
from wsd_dask.contexts.kept_vectors import KeptVectors
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.errors import WsdError
from wsd_dask.language.tokens import Tokens

_BYTES_PER_TOKEN = 8
_USUAL_DIMENSIONS = 1024


class TextEncoder(VectorEncoder[Snippets]):
    """Subclass this, write `embed`, and pass an object as ``encoder=``.

    The object is pickled and sent to the workers. A model folder keeps its attributes, which must
    be NumPy arrays or fit JSON; for anything else, override `state` and `from_state`.
    """

    reach: int = 20
    """How many tokens on each side of the target `embed` is shown."""

    mask: ClassVar[str] = "[MASK]"
    """What `embed` is shown in place of the halves of a pseudoword."""

    _kept: KeptVectors | None = None
    _hidden: tuple[str, ...] = ()

    @abstractmethod
    def embed(self, snippets: Snippets) -> Floats:
        """A vector for each snippet, such that uses in one sense point the same way."""

    def identity(self) -> str | None:
        """A name that changes whenever `embed` might. With one, a store keeps the vectors."""
        return None

    def for_job(self, kept: KeptVectors | None, hidden: tuple[str, ...] = ()) -> Self:
        """A copy that embeds no snippet twice, and is never shown the ``hidden`` words."""
        encoder = copy(self)
        vars(encoder).update(_kept=kept, _hidden=hidden)
        return encoder

    def cutter(self, tokens: Tokens, first_document: int = 0) -> Callable[[Occurrences], Snippets]:
        if self._hidden:
            return partial(self._cut_masked, self._masked(tokens))
        return partial(Snippets.cut, tokens, reach=self.reach)

    def vectors(self, rows: Snippets) -> Floats:
        return (
            self._kept.get(rows, self._embed_checked) if self._kept else self._embed_checked(rows)
        )

    @property
    def row_bytes(self) -> int:
        return 2 * self.reach * _BYTES_PER_TOKEN

    @property
    def encoded_bytes(self) -> int:
        return 4 * _USUAL_DIMENSIONS

    def state(self) -> State:
        own = {name: v for name, v in vars(self).items() if name not in ("_kept", "_hidden")}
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

    def _embed_checked(self, snippets: Snippets) -> Floats:
        vectors = np.asarray(self.embed(snippets), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(snippets) or not np.isfinite(vectors).all():
            raise WsdError(
                f"{type(self).__name__}.embed must give a row of finite numbers for each snippet. "
                f"For {len(snippets):,} it gave an array of shape {vectors.shape}."
            )
        return unit_rows(vectors)

    def _masked(self, tokens: Tokens) -> Tokens:
        is_hidden = np.append(positions_in(tokens.words, pa.array(self._hidden)) >= 0, False)
        mask = pa.scalar(self.mask, tokens.forms.type)
        return replace(tokens, forms=pc.if_else(is_hidden[tokens.form_words], mask, tokens.forms))

    def _cut_masked(self, masked: Tokens, found: Occurrences) -> Snippets:
        start = masked.offsets(found.first)
        moved = replace(found, start=start, end=start + len(self.mask))
        return Snippets.cut(masked, moved, self.reach)
