"""Writing the tags, the report and the tables of a discovered model."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wsd_dask.description.describing import Describer
from wsd_dask.description.digest import DIGEST, digest
from wsd_dask.description.summary import Sense, WordSummary
from wsd_dask.formats.tables import write_table
from wsd_dask.formats.tags import write_tags
from wsd_dask.options.instances import as_sources, is_location
from wsd_dask.report.inventory import INVENTORIES, write_inventory
from wsd_dask.report.senses import PackedWord, pack_word, write_report
from wsd_dask.store import Store

REPORT, TAGS, QUEUE = "report.html", "tags.parquet", "queue.csv"
FILES = REPORT, TAGS, QUEUE, DIGEST, *INVENTORIES
_QUEUE_COLUMNS = "word", "sense", "guess", "left", "keyword", "right", "document", "id"


@dataclass(frozen=True)
class WordSenses:
    """How often a word occurs, and its senses."""

    occurrences: int
    senses: list[Sense]


def write_tags_and_report(
    describer: Describer,
    folder: Path,
    *,
    title: str,
    store: Store,
    method: str,
    failures: Mapping[str, str],
) -> dict[str, WordSenses]:
    found: dict[str, WordSenses] = {}
    queue: list[dict[str, str]] = []
    digests = []

    def pages() -> Iterator[PackedWord]:
        for word in describer.summaries(_Finished.of):
            found[word.text] = word.senses
            queue.extend(word.queue)
            digests.append(word.digest)
            yield word.page

    with describer.cluster.stage("tag"):
        write_tags(folder / TAGS, describer.tags(), keep_earlier=False)
    facts = {"Documents": f"{store.documents:,}", "Words": f"{store.words:,}", "Model": method}
    with describer.cluster.stage("describe senses"):
        write_report(folder / REPORT, pages(), title=title, facts=facts, failures=failures)
    pq.write_table(pa.concat_tables(digests).combine_chunks(), folder / DIGEST, compression="zstd")
    write_inventory(folder, {word: each.senses for word, each in found.items()})
    write_table(folder / QUEUE, queue, columns=_QUEUE_COLUMNS, keep_earlier=False)
    return found


def title_for(sources: object) -> str:
    paths = [each for each in as_sources(sources)[:3] if is_location(each)]
    return f"Senses in {', '.join(Path(path).name for path in paths)}" if paths else "Senses"


@dataclass(frozen=True)
class _Finished:
    """What each file needs of a word. It is made on a worker, where the word's lines stay."""

    text: str
    senses: WordSenses
    page: PackedWord
    queue: list[dict[str, str]]
    digest: pa.Table

    @classmethod
    def of(cls, summary: WordSummary) -> "_Finished":
        senses = WordSenses(summary.occurrences, summary.senses)
        return cls(summary.word, senses, pack_word(summary), _to_check(summary), digest(summary))


def _to_check(summary: WordSummary) -> list[dict[str, str]]:
    """The sense is left empty, so that a row is a label only once someone has filled it in."""
    columns = summary.lines.select(["sense", *_QUEUE_COLUMNS[3:]])
    lines = columns.take(pa.array(summary.queue, pa.int64())).to_pylist()
    names = [sense.label for sense in summary.senses]
    return [
        {name: re.sub(r"\s+", " ", str(cell)) for name, cell in line.items()}
        | {"word": summary.word, "sense": "", "guess": names[line["sense"]]}
        for line in lines
    ]
