"""What a comparison reads: the tags and, from a folder of senses, what is known of each sense."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wsd_dask.arrays import Floats
from wsd_dask.description.digest import DIGEST
from wsd_dask.errors import WsdError
from wsd_dask.formats.output import local_path
from wsd_dask.tagging.folder import load
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.pins import NONE


@dataclass(frozen=True)
class TagSource:
    tags: Path
    names: Mapping[tuple[str, str], str] = field(default_factory=dict)  # see `_names`
    digest: pa.Table | None = None

    @classmethod
    def open(cls, senses: Any, tags_name: str) -> Self:
        """From the folder or the result of `discover` or `refine`, or a Parquet file of `tag`."""
        is_result = hasattr(senses, "model") and hasattr(senses, "tags")
        if not is_result and not isinstance(senses, str | Path):
            raise WsdError(f"Compare the result of `discover`, and not a {type(senses).__name__}.")
        path = local_path(senses.output if is_result else senses)
        if path.suffix.lower() == ".parquet" and not path.is_dir():
            return cls(path)
        if not (path / tags_name).exists():
            raise WsdError(
                f"{senses} holds no {tags_name}. Name the output of `wsd discover`, or tags that "
                "`wsd tag` wrote as Parquet."
            )
        model = senses.model if is_result else load(path)
        digest = pq.read_table(path / DIGEST) if (path / DIGEST).exists() else None
        return cls(path / tags_name, _names(model, digest), digest)

    def senses(self) -> list[tuple[str, str]]:
        """The word and present name of each of the digest's rows. Merged senses share theirs."""
        rows = self.digest.select(["word", "label"]).to_pylist() if self.digest else []
        return [
            (row["word"], self.names.get((row["word"], row["label"]), row["label"])) for row in rows
        ]

    def hints(self) -> dict[tuple[str, str], str]:
        """The words by which discovery described each sense, or the commonest of merged ones."""
        suggested = self.digest["name"].to_pylist() if self.digest else []
        return dict(reversed(list(zip(self.senses(), suggested, strict=True))))

    def centres(self) -> dict[tuple[str, str], Floats]:
        if self.digest is None:
            return {}
        vectors = self.digest["centre"].combine_chunks().flatten().to_numpy()
        sizes = self.digest["lines"].combine_chunks().value_lengths().to_numpy() + 1e-6
        rows_of: dict[tuple[str, str], list[int]] = {}
        for row, sense in enumerate(self.senses()):
            rows_of.setdefault(sense, []).append(row)
        vectors = vectors.reshape(len(sizes), -1)
        return {
            sense: np.average(vectors[rows], axis=0, weights=sizes[rows])
            for sense, rows in rows_of.items()
        }


def _names(model: Model, digest: pa.Table | None) -> dict[tuple[str, str], str]:
    """Today's name for each word and sense of the tags. It is blank for lines that fit no sense."""
    names = {
        (word, sense): "" if name == NONE else name
        for number, word in enumerate(model.words)
        for name, ids in zip(model.senses[number], model.ids_of(number), strict=True)
        for sense in ids
    }
    rows = digest.select(["word", "sense", "label"]).to_pylist() if digest else []
    return names | {(row["word"], row["label"]): names[row["word"], row["sense"]] for row in rows}
