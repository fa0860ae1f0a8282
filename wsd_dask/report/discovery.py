"""Writing the tags and the report of a discovered model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wsd_dask.description.describing import Describer
from wsd_dask.description.digest import DIGEST, digest
from wsd_dask.description.summary import Sense, WordSummary
from wsd_dask.formats.tags import write_tags
from wsd_dask.options.instances import as_sources, is_location
from wsd_dask.report.senses import PackedWord, pack_word, write_report
from wsd_dask.store import Store

REPORT, TAGS = "report.html", "tags.parquet"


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
    digests = []

    def pages() -> Iterator[PackedWord]:
        for word, senses, page, digested in describer.summaries(_finish):
            found[word] = senses
            digests.append(digested)
            yield page

    with describer.cluster.stage("tag"):
        write_tags(folder / TAGS, describer.tags(), keep_earlier=False)
    facts = {"Documents": f"{store.documents:,}", "Words": f"{store.words:,}", "Model": method}
    with describer.cluster.stage("describe senses"):
        write_report(folder / REPORT, pages(), title=title, facts=facts, failures=failures)
    pq.write_table(pa.concat_tables(digests).combine_chunks(), folder / DIGEST, compression="zstd")
    return found


def title_for(sources: object) -> str:
    paths = [each for each in as_sources(sources)[:3] if is_location(each)]
    return f"Senses in {', '.join(Path(path).name for path in paths)}" if paths else "Senses"


def _finish(summary: WordSummary) -> tuple[str, WordSenses, PackedWord, pa.Table]:
    senses = WordSenses(summary.occurrences, summary.senses)
    return summary.word, senses, pack_word(summary), digest(summary)
