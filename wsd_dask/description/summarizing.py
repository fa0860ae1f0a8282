"""From the observations of a word to what the report says of it."""

from collections import Counter

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Ints, unit_rows
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.windows import WindowVocabulary
from wsd_dask.description.collecting import Observations
from wsd_dask.description.layout import lay_out
from wsd_dask.description.summary import Line, Sense, WordSummary
from wsd_dask.description.wording import SHOWN, word_senses
from wsd_dask.tagging.model import Model

EXAMPLES = 4
_TYPICAL_FOR_SUBSTITUTES = 8


def summarize(
    model: Model, word: int, seen: Observations, vocabulary: WindowVocabulary
) -> WordSummary:
    ids = model.senses[word]
    counts, timeline = _counts_over_time(seen.periods, len(ids))
    lines = seen.lines
    decided, probability = lines["sense"].to_numpy(), lines["probability"].to_numpy()
    places, closeness = lay_out(seen.sketches, decided)
    by_typicality = np.argsort(-closeness * probability, kind="stable")
    by_doubt = np.lexsort((closeness, probability.round(3)))
    typical = [by_typicality[decided[by_typicality] == sense] for sense in range(len(ids))]

    substitutes = _substitutes(model, word, seen, typical)
    forms, joiner = model.inventory.forms[word], " " * (model.language != "zh")
    senses = []
    for sense, wording in enumerate(
        word_senses(seen.contexts, substitutes, forms, vocabulary, joiner)
    ):
        doubtful = by_doubt[decided[by_doubt] == sense]
        senses.append(
            Sense(
                id=ids[sense],
                name=wording.name or ids[sense],
                count=int(counts[sense]),
                share=float(counts[sense] / counts.sum()),
                **vars(wording),
                typical=_examples(lines, typical[sense]),
                doubtful=_examples(lines, doubtful[~np.isin(doubtful, typical[sense][:EXAMPLES])]),
            )
        )
    for axis, values in zip("xy", places.T, strict=True):
        lines = lines.append_column(axis, pa.array(values))
    centres = [seen.sketches[rows].sum(axis=0) / max(1, len(rows)) for rows in typical]
    return WordSummary(model.words[word], int(counts.sum()), senses, lines, timeline, centres)


def _counts_over_time(periods: pa.Table, senses: int) -> tuple[Ints, dict[str, list[int]]]:
    counts = np.zeros(senses, np.int64)
    timeline: dict[str, list[int]] = {}
    for period in periods.to_pylist():
        counts[period["sense"]] += period["count"]
        if month := period["month"]:
            timeline.setdefault(month, [0] * senses)[period["sense"]] = period["count"]
    return counts, timeline


def _substitutes(
    model: Model, word: int, seen: Observations, typical: list[Ints]
) -> list[list[str]]:
    encoder, sums = model.classifier.encoder, seen.vector_sums
    if encoder is None or not sums:
        return [[] for _ in typical]
    nothing = np.zeros_like(next(iter(sums.values())))
    centres = np.array([sums.get((word, sense), nothing) for sense in range(len(typical))])
    text = seen.lines.select(["left", "keyword", "right"])
    examples = [
        Snippets(
            *(column.to_numpy() for column in text.take(rows[:_TYPICAL_FOR_SUBSTITUTES]).columns)
        )
        for rows in typical
    ]
    return encoder.substitutes(unit_rows(centres), examples, 2 * SHOWN)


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
