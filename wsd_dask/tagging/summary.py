"""From the survey of a word to what the report says of it."""

from collections import Counter

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints, groups_of
from wsd_dask.discrimination.layout import lay_out
from wsd_dask.discrimination.model import DiscoveredModel
from wsd_dask.discrimination.profile import Profile, describe
from wsd_dask.discrimination.summary import Line, Sense, WordSummary
from wsd_dask.tagging.survey import Survey

EXAMPLES = 4


def summarize(
    model: DiscoveredModel, number: int, profiles: list[Profile], survey: Survey
) -> WordSummary:
    entry, survey = model.entries[number], survey.of_word(number)
    counts = np.zeros(len(entry.senses), np.int64)
    timeline: dict[str, list[int]] = {}
    for period in survey.periods.to_pylist():
        counts[period["sense"]] += period["count"]
        if month := period["month"]:
            timeline.setdefault(month, [0] * len(counts))[period["sense"]] = period["count"]

    lines = survey.lines
    decided, probability = lines["sense"].to_numpy(), lines["probability"].to_numpy()
    places, closeness = lay_out(model.encoder.encode(survey.windows, entry.target), decided)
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
    for axis, values in zip("xy", places.T, strict=True):
        lines = lines.append_column(axis, pa.array(values))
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
