"""The result of `tag`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from rich.console import RenderableType

from wsd_dask.errors import WsdError
from wsd_dask.report.result import Result
from wsd_dask.report.terminal import WORDS_SHOWN, facts

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Tagging(Result):
    """How many tags of each sense there are and, if no ``output`` was named, the tags."""

    output: str | None
    tags: int
    senses: dict[str, dict[str, int]]
    unknown_words: dict[str, int]  # instances left out, because the model lacks their word
    table: pa.Table | None = field(repr=False, compare=False)
    labels: Iterable[Any] = field(repr=False, compare=False)  # of documents that were in memory

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each tag. The ``document`` of a frame's row is its label in the index."""
        if self.table is None:
            raise WsdError(f"The tags are in {self.output}. For a frame, call tag with no output.")
        columns = [
            column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column
            for column in self.table.columns
        ]
        frame = pa.table(columns, self.table.column_names).to_pandas(maps_as_pydicts="strict")
        labels = {str(label): label for label in self.labels}
        if "document" in frame and frame["document"].isin(labels).all():
            frame["document"] = frame["document"].map(labels)
        return frame

    def __rich__(self) -> RenderableType:
        shown = list(self.senses.items())[:WORDS_SHOWN]
        lines = {word: ", ".join(f"{s} {n:,}" for s, n in senses.items()) for word, senses in shown}
        more = f"{len(self.senses) - len(shown):,} more words" * (len(self.senses) > len(shown))
        return facts(
            {
                **lines,
                "…": more,
                "Tags": f"{self.tags:,}" + f" in {self.output}" * bool(self.output),
            }
        )
