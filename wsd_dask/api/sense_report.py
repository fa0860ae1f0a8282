"""The second half of `wsd discover`: tag every occurrence, then write the model and the report."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsd_dask.api.targets import Subject
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.encoder import traits_of
from wsd_dask.discrimination.model import KIND, DiscoveredModel, WordModel
from wsd_dask.discrimination.profile import Profile
from wsd_dask.discrimination.summary import Sense
from wsd_dask.formats.tables import write_csv
from wsd_dask.formats.tags import write_tags
from wsd_dask.report.senses import PackedWord, pack_word, write_report
from wsd_dask.tagging.folder import save_model
from wsd_dask.tagging.names import NAMES
from wsd_dask.tagging.survey import WordSurvey, summarize, survey_batch

REPORT, TAGS = "report.html", "tags.parquet"
# The concordance holds about this many lines: for one word at most, at least, and for all together.
MOST_LINES, LEAST_LINES, ALL_LINES = 50_000, 100, 200_000
WORDS_PER_TASK = 25
MAP_BYTES = 128 << 20  # a word's lines are encoded together for its map, and copied twice


@dataclass(frozen=True)
class Fitted:
    """The lists have an entry for each word that did not fail."""

    encoder: Future
    entries: list[WordModel]
    profiles: list[list[Profile]]
    counts: list[int]
    failed: dict[str, str]


@dataclass(frozen=True)
class WordSenses:
    occurrences: int
    senses: list[Sense]


def tag_and_report(
    cluster: Cluster,
    subject: Subject,
    fitted: Fitted,
    folder: Path,
    *,
    title: str,
    model: str,
    seed: int,
) -> dict[str, WordSenses]:
    store, words = subject.store, [entry.word for entry in fitted.entries]
    tagger = cluster.submit(
        DiscoveredModel,
        fitted.encoder,
        cluster.share(fitted.entries),
        store.language,
        store.user_dictionary,
    )
    surveys = [WordSurvey() for _ in words]
    row_bytes = cluster.gather(cluster.submit(traits_of, fitted.encoder)).row_bytes
    most = min(MOST_LINES, MAP_BYTES // max(row_bytes, 1))

    def tags() -> Iterator[pa.Table]:
        rates = np.clip(ALL_LINES / len(words), LEAST_LINES, most) / np.array(fitted.counts)
        for batch in cluster.stream(
            survey_batch, subject.only(words).batches(), tagger, rates, seed
        ):
            batch.add_to(surveys)
            yield batch.tags

    with cluster.stage("tag"):
        write_tags(folder / TAGS, tags(), keep_earlier=False)
    with cluster.stage("describe senses"):
        jobs = list(zip(range(len(words)), fitted.profiles, surveys, strict=True))
        step = min(WORDS_PER_TASK, -(-len(jobs) // cluster.workers))
        chunks = (cluster.share(jobs[start : start + step]) for start in range(0, len(jobs), step))
        described = [word for chunk in cluster.stream(_describe, chunks, tagger) for word in chunk]

    save_model(folder, KIND, *cluster.gather(cluster.submit(DiscoveredModel.to_saved, tagger)))
    senses = [(entry.word, sense) for entry in fitted.entries for sense in entry.senses]
    write_csv(folder / NAMES, [{"word": word, "sense": id_, "name": id_} for word, id_ in senses])
    facts = {"Documents": f"{store.documents:,}", "Words": f"{store.words:,}", "Model": model}
    pages = (packed for _, packed in described)
    write_report(folder / REPORT, pages, title=title, facts=facts, failures=fitted.failed)
    return {word: found for word, (found, _) in zip(words, described, strict=True)}


def _describe(
    jobs: list[tuple[int, list[Profile], WordSurvey]], model: DiscoveredModel
) -> list[tuple[WordSenses, PackedWord]]:
    summaries = (summarize(model, *job) for job in jobs)
    return [(WordSenses(each.occurrences, each.senses), pack_word(each)) for each in summaries]
