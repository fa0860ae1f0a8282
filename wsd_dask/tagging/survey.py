"""Tagging a corpus for discovery's report: beside the tags, counts over time and example lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Floats, Ints, bounds_of, groups_of
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.windows import Windows, lottery
from wsd_dask.discrimination.layout import lay_out
from wsd_dask.discrimination.model import DiscoveredModel
from wsd_dask.discrimination.profile import Profile, describe
from wsd_dask.discrimination.summary import Line, Sense, WordSummary
from wsd_dask.language.tokens import Tokens
from wsd_dask.tagging.apply import Tagged

CONTEXT_TOKENS = 14  # on each side of a concordance line
EXAMPLES = 4


@dataclass
class WordSurvey:
    """What has been seen of one word. Batches add theirs to it."""

    periods: Counter[tuple[str, int]] = field(default_factory=Counter)  # by month and sense
    lines: list[pa.Table] = field(default_factory=list)
    windows: list[Windows] = field(default_factory=list)


@dataclass(frozen=True)
class BatchSurvey:
    """Kept in whole tables, since thousands of small ones are slow to send."""

    tags: pa.Table
    periods: list[tuple[int, str, int, int]]  # word, month, sense, count
    line_bounds: Ints  # (words + 1,)
    lines: pa.Table
    windows: Windows

    def add_to(self, surveys: Sequence[WordSurvey]) -> None:
        for word, month, sense, count in self.periods:
            surveys[word].periods[month, sense] += count
        for word in np.flatnonzero(np.diff(self.line_bounds)).tolist():
            # Copies, because a pickled slice carries its whole table along.
            rows = np.arange(*self.line_bounds[word : word + 2])
            surveys[word].lines.append(self.lines.take(rows))
            surveys[word].windows.append(self.windows[rows])


def survey_batch(batch: Batch, model: DiscoveredModel, rates: Floats, seed: int) -> BatchSurvey:
    """``rates`` is the share of the occurrences of each word to keep as lines."""
    tagged = Tagged.of(batch, model)
    found, tokens = tagged.found, tagged.tokens
    place = (found.document + batch.first_document) << 32 | found.start
    is_shown = lottery(place, seed) < rates[found.target]
    is_shown[_one_of_each(tagged.sense_numbers(model), tagged.probability)] = True
    shown = np.flatnonzero(is_shown)
    shown = shown[np.argsort(found.target[shown], kind="stable")]
    documents = tagged.documents.take(found.document[shown]).rename_columns({"id": "document"})
    lines = {
        **_concordance(tokens, found[shown]),
        **dict(zip(documents.column_names, documents.columns, strict=True)),
        "sense": tagged.sense[shown],
        "probability": tagged.probability[shown],
    }
    return BatchSurvey(
        tagged.table(model),
        _count_periods(tagged),
        bounds_of(np.bincount(found.target[shown], minlength=len(model.entries))),
        pa.table(lines),
        model.encoder.lens.over(tokens, batch.first_document).cut(found[shown]),
    )


def _one_of_each(senses: Ints, probability: Floats) -> Ints:
    """A sure use of each sense, so that a rare one has examples even in a small sample."""
    best = np.zeros(senses.max(initial=0) + 1)
    np.maximum.at(best, senses, probability)
    surest = np.flatnonzero(probability == best[senses])
    return surest[np.unique(senses[surest], return_index=True)[1]]


def _count_periods(tagged: Tagged) -> list[tuple[int, str, int, int]]:
    dates = tagged.documents["date"].combine_chunks()
    months = pc.dictionary_encode(pc.utf8_slice_codeunits(dates, 0, len("1998-03")))
    month = months.indices.to_numpy()[tagged.found.document]
    columns = tagged.found.target, month, tagged.sense
    shape = [int(column.max(initial=0)) + 1 for column in columns]
    keys, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    word, month, sense = np.unravel_index(keys, shape)
    names = months.dictionary.take(month).to_pylist()
    return list(zip(word.tolist(), names, sense.tolist(), counts.tolist(), strict=True))


def _concordance(tokens: Tokens, found: Occurrences) -> dict[str, pa.Array]:
    start = np.maximum(found.first - CONTEXT_TOKENS, tokens.bounds[found.document])
    stop = np.minimum(found.stop + CONTEXT_TOKENS, tokens.bounds[found.document + 1])
    begins = found.start - tokens.offsets(start)
    texts = tokens.text(start, stop).to_pylist()
    spans = list(
        zip(texts, begins.tolist(), (begins + found.end - found.start).tolist(), strict=True)
    )
    return {
        "left": pa.array([text[:begin] for text, begin, _ in spans], pa.string()),
        "keyword": pa.array([text[begin:end] for text, begin, end in spans], pa.string()),
        "right": pa.array([text[end:] for text, _, end in spans], pa.string()),
    }


def summarize(
    model: DiscoveredModel, number: int, profiles: list[Profile], survey: WordSurvey
) -> WordSummary:
    entry = model.entries[number]
    counts = np.zeros(len(entry.senses), np.int64)
    timeline: dict[str, list[int]] = {}
    for (month, sense), count in sorted(survey.periods.items()):
        counts[sense] += count
        if month:
            timeline.setdefault(month, [0] * len(counts))[sense] = count

    lines = pa.concat_tables(survey.lines).combine_chunks()
    decided, probability = lines["sense"].to_numpy(), lines["probability"].to_numpy()
    block = model.encoder.encode(Windows.concatenate(survey.windows), entry.target)
    places, closeness = lay_out(block, decided)
    rows_of = dict(groups_of(decided))
    descriptions = describe(profiles, entry.forms, model.encoder, " " * (model.language != "zh"))
    senses = []
    for sense, description in enumerate(descriptions):
        rows = rows_of.get(sense, np.zeros(0, np.int64))
        typical = rows[np.argsort(-closeness[rows] * probability[rows], kind="stable")]
        doubtful = rows[np.lexsort((closeness[rows], probability[rows].round(3)))]
        senses.append(
            Sense(
                id=entry.senses[sense],
                name=description.name or entry.senses[sense],
                count=int(counts[sense]),
                share=float(counts[sense] / counts.sum()),
                **vars(description),
                typical=_examples(lines, typical),
                doubtful=_examples(lines, doubtful[~np.isin(doubtful, typical[:EXAMPLES])]),
            )
        )
    lines = lines.append_column("x", pa.array(places[:, 0])).append_column(
        "y", pa.array(places[:, 1])
    )
    return WordSummary(entry.word, int(counts.sum()), senses, lines, timeline)


def _examples(lines: pa.Table, ranked: Ints) -> list[Line]:
    """The first of the ranked lines, from different documents as far as possible."""
    columns = ["left", "keyword", "right", "document", "probability"]
    candidates = [
        Line(**row) for row in lines.select(columns).take(ranked[: 5 * EXAMPLES]).to_pylist()
    ]
    seen = Counter[str]()

    def repeats(line: Line) -> int:
        seen[line.document] += 1
        return seen[line.document]

    return sorted(candidates, key=repeats)[:EXAMPLES]
