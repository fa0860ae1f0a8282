"""The second half of `wsd discover`: tag every occurrence, then write the model and the report."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from operator import getitem
from pathlib import Path

import numpy as np

from wsd_dask.api.targets import Subject
from wsd_dask.arrays import Floats
from wsd_dask.cluster import Cluster, Future
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.encoder import RemoteEncoder
from wsd_dask.discrimination.model import KIND, DiscoveredModel, WordModel
from wsd_dask.discrimination.profile import Profile
from wsd_dask.discrimination.summary import Sense
from wsd_dask.formats.tables import write_csv
from wsd_dask.formats.tags import write_tags
from wsd_dask.report.senses import PackedWord, pack_word, write_report
from wsd_dask.tagging.folder import save_model
from wsd_dask.tagging.names import NAMES
from wsd_dask.tagging.summary import summarize
from wsd_dask.tagging.survey import Survey, survey_batch

REPORT, TAGS = "report.html", "tags.parquet"
# The concordance holds about this many lines: for one word at most, at least, and for all together.
MOST_LINES, LEAST_LINES, ALL_LINES = 50_000, 100, 200_000
WORDS_PER_TASK = 25
MAP_BYTES = 128 << 20  # a word's lines are encoded together for its map, and copied twice


@dataclass(frozen=True)
class Fitted:
    """The lists have an entry for each word that did not fail."""

    encoder: RemoteEncoder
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
    reading = store.language, store.user_dictionary, subject.whole_words
    entries = cluster.share(fitted.entries)
    tagger = cluster.submit(DiscoveredModel, fitted.encoder.future, entries, *reading)
    with cluster.stage("tag"):
        batches = subject.only(words).batches()
        survey = _tag(cluster, batches, tagger, _line_rates(fitted), seed, folder / TAGS)

    encoder = cluster.gather(fitted.encoder.future)
    save_model(folder, KIND, *DiscoveredModel(encoder, fitted.entries, *reading).to_saved())
    senses = [(entry.word, sense) for entry in fitted.entries for sense in entry.senses]
    write_csv(folder / NAMES, [{"word": word, "sense": id_, "name": id_} for word, id_ in senses])

    found: list[WordSenses] = []

    def pages() -> Iterator[PackedWord]:
        jobs = list(enumerate(fitted.profiles))
        step = min(WORDS_PER_TASK, -(-len(jobs) // cluster.workers))
        chunks = (cluster.share(jobs[start : start + step]) for start in range(0, len(jobs), step))
        for word, page in chain.from_iterable(cluster.stream(_describe, chunks, tagger, survey)):
            found.append(word)
            yield page

    facts = {"Documents": f"{store.documents:,}", "Words": f"{store.words:,}", "Model": model}
    with cluster.stage("describe senses"):
        write_report(folder / REPORT, pages(), title=title, facts=facts, failures=fitted.failed)
    return dict(zip(words, found, strict=True))


def _line_rates(fitted: Fitted) -> Floats:
    most = min(MOST_LINES, MAP_BYTES // max(fitted.encoder.row_bytes, 1))
    return np.clip(ALL_LINES / len(fitted.counts), LEAST_LINES, most) / np.array(fitted.counts)


def _tag(
    cluster: Cluster, batches: list[Batch], tagger: Future, rates: Floats, seed: int, path: Path
) -> Future:
    """Only the tags pass through this process. The `Survey` stays on the workers."""
    surveys = []

    def start(batch: Batch) -> Future:
        both = cluster.submit(survey_batch, batch, tagger, rates, seed)
        surveys.append(cluster.submit(getitem, both, 1, priority=1))
        return cluster.submit(getitem, both, 0, priority=1)

    write_tags(path, cluster.in_order(map(start, batches)), keep_earlier=False)
    return cluster.reduce(Survey.join, surveys)


def _describe(
    jobs: list[tuple[int, list[Profile]]], model: DiscoveredModel, survey: Survey
) -> list[tuple[WordSenses, PackedWord]]:
    summaries = (summarize(model, *job, survey) for job in jobs)
    return [(WordSenses(each.occurrences, each.senses), pack_word(each)) for each in summaries]
