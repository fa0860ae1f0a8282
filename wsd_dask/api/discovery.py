"""The result of `discover`, from which Python programs go on."""

import shutil
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType

from wsd_dask.api.compare import compare
from wsd_dask.api.tag import tag
from wsd_dask.description.digest import DIGEST
from wsd_dask.formats.output import OutputFolder, replacing_folder
from wsd_dask.options.discover import DiscoverOptions
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.report.change import Comparison
from wsd_dask.report.discovery import WordSenses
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
    options: DiscoverOptions = field(repr=False, compare=False)
    folder: OutputFolder = field(repr=False, compare=False)

    def to_pandas(self, **options: Any) -> "pandas.DataFrame":
        """A row for each occurrence: its tag, the text around it, and its document's metadata.

        The options are those of `tag`, such as ``vectors=True``, ``graded=True`` or ``client=``.
        """
        given = self.options
        reading = {each.name: getattr(given, each.name) for each in fields(ReadingOptions)}
        options = {"concordance": True, **reading, **options}
        return tag(self.model, given.instances or given.corpus, **options).to_pandas()

    def compare(self, by: str, at: Any = None, **options: Any) -> Comparison:
        """Rank the words by how much their senses differ between groups. See `wsd.compare`."""
        return compare(self, by=by, at=at, **options)

    def save(self, folder: str | Path) -> None:
        """Write the model, the report and the tags, as ``output=`` would have."""
        with replacing_folder(folder, "discover") as output:
            write_model(self.model, output.draft)
            for file in (self.report, self.tags, Path(self.output, DIGEST)):
                shutil.copy(file, output.draft)

    @property
    def is_partial(self) -> bool:
        return bool(self.failed)

    def __rich__(self) -> RenderableType:
        senses = {word: found.senses for word, found in self.words.items()}
        return sense_cards(senses, {"Report": self.report, "Tags": self.tags})
