"""The result of `discover` or `refine`, from which Python programs go on."""

import shutil
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType

from wsd_dask.api.compare import compare
from wsd_dask.api.tag import tag
from wsd_dask.formats.output import OutputFolder, replacing_folder
from wsd_dask.formats.tables import read_table
from wsd_dask.options.discover import DiscoverOptions
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.options.refine import RefineOptions
from wsd_dask.report.change import Comparison
from wsd_dask.report.discovery import FILES, QUEUE, WordSenses
from wsd_dask.report.result import ModelResult
from wsd_dask.report.terminal import sense_cards
from wsd_dask.tagging.folder import write_model

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Discovery(ModelResult):
    """Each word's senses, and the `model` that tells them apart.

    With no ``output``, the report and the tags lie in a temporary folder until this is deleted.
    """

    output: str
    report: str
    tags: str
    words: dict[str, WordSenses]
    failed: dict[str, str]  # why each word that is not in `words` has no senses
    options: DiscoverOptions | RefineOptions = field(repr=False, compare=False)
    folder: OutputFolder = field(repr=False, compare=False)

    def to_pandas(self, **options: Any) -> "pandas.DataFrame":
        """A row for each occurrence: its tag, the text around it, and its document's metadata.

        The options are those of `tag`, such as ``vectors=True``, ``graded=True`` or ``client=``.
        """
        own = {"concordance": True, "exact": getattr(self.options, "exact", False)}
        options = {**own, **self._given(ReadingOptions), **options}
        return tag(self.model, self._instances or self.options.corpus, **options).to_pandas()

    def queue(self) -> list[dict[str, str]]:
        """The lines most worth checking, best first. Fill in ``sense``, and `refine`."""
        return [row.cells for row in read_table(Path(self.output) / QUEUE, ["sense"])]

    def refine(self, labels: Any = (), **options: Any) -> "Discovery":
        """Learn from corrections, on the same corpus. The options are those of `wsd.refine`."""
        given, instances = self.options, self._instances
        background = given.background or (given.corpus if instances else ())
        same = self._given(ReadingOptions) | {
            "background": background,
            "drop_duplicates": given.drop_duplicates,
            "exact": given.exact,
            "seed": given.seed,
        }
        return self.model.refine(instances or given.corpus, labels, **same | options)

    def compare(self, by: str, at: Any = None, **options: Any) -> Comparison:
        """Rank the words by how much their senses differ between groups. See `wsd.compare`."""
        return compare(self, by=by, at=at, **options)

    def save(self, folder: str | Path) -> None:
        """Write the model, the report and the tables, as ``output=`` would have."""
        with replacing_folder(folder, "discover") as output:
            write_model(self.model, output.draft)
            for name in FILES:
                shutil.copy(Path(self.output) / name, output.draft)

    @property
    def is_partial(self) -> bool:
        return bool(self.failed)

    @property
    def _instances(self) -> Any:
        return getattr(self.options, "instances", ())

    def _given(self, kind: Any) -> dict[str, Any]:
        return {each.name: getattr(self.options, each.name) for each in fields(kind)}

    def __rich__(self) -> RenderableType:
        senses = {word: found.senses for word, found in self.words.items()}
        return sense_cards(senses, {"Report": self.report, "Tags": self.tags})
