"""From the observations of a word to what the report says of it."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from wsd_dask.arrays import Bools, Ints, unit_rows
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.contexts.windows import WindowVocabulary
from wsd_dask.description.collecting import Observations
from wsd_dask.description.examples import CANDIDATES, COUNT, best_examples
from wsd_dask.description.layout import lay_out
from wsd_dask.description.queue import lines_to_check
from wsd_dask.description.summary import Example, Line, Sense, WordSummary
from wsd_dask.description.wording import SHOWN, word_senses
from wsd_dask.discrimination.lessons import closeness_to_sense
from wsd_dask.tagging.model import Model

LINES_SHOWN = 4
_TYPICAL_FOR_SUBSTITUTES = 8


def summarize(
    model: Model,
    word: int,
    seen: Observations,
    vocabulary: WindowVocabulary,
    spellings: Mapping[str, str],
) -> WordSummary:
    names, lines = model.senses[word], seen.lines
    counts, timeline = _counts_over_time(seen.periods, len(names))
    decided, probability, is_pinned = (
        lines[name].to_numpy() for name in ("sense", "probability", "is_pinned")
    )
    closeness = closeness_to_sense(seen.sketches, decided)
    by_typicality = np.argsort(-closeness * probability, kind="stable")
    by_doubt = np.lexsort((closeness, probability.round(3)))
    typical = [by_typicality[decided[by_typicality] == sense] for sense in range(len(names))]

    substitutes = _substitutes(model, word, seen, typical)
    forms, joiner = model.inventory.forms[word], " " * (model.language != "zh")
    wordings = word_senses(seen.contexts, substitutes, forms, vocabulary, joiner, spellings)
    senses = []
    for sense, ((first_id, *_), wording) in enumerate(
        zip(model.ids_of(word), wordings, strict=True)
    ):
        rows = typical[sense]
        doubtful = by_doubt[(decided[by_doubt] == sense) & ~is_pinned[by_doubt]]
        gist = wording.gist or first_id
        senses.append(
            Sense(
                id=first_id,
                name=gist if names[sense] == first_id else names[sense],
                gist=gist,
                count=int(counts[sense]),
                share=float(counts[sense] / counts.sum()),
                forms=_forms(lines["keyword"].take(rows)),
                **vars(wording),
                typical=_first_lines(lines, rows),
                doubtful=_first_lines(lines, doubtful[~np.isin(doubtful, rows[:LINES_SHOWN])]),
                examples=_examples(lines, rows, is_pinned),
            )
        )
    for axis, values in zip("xy", lay_out(seen.sketches, decided).T, strict=True):
        lines = lines.append_column(axis, pa.array(values))
    unchecked = [int(rows[0]) for rows in typical if len(rows) and not is_pinned[rows].any()]
    queue = lines_to_check(seen.sketches, probability, closeness, is_pinned, unchecked)
    centres = [seen.sketches[rows].sum(axis=0) / max(1, len(rows)) for rows in typical]
    total = int(counts.sum())
    return WordSummary(
        model.words[word], total, senses, lines, timeline, queue, model.lineage(word), centres
    )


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
    found = encoder.substitutes(unit_rows(centres), examples, 2 * SHOWN)
    return [words if centre.any() else [] for words, centre in zip(found, centres, strict=True)]


def _forms(keywords: pa.ChunkedArray) -> list[str]:
    """A capital is kept where it is the rule, as in a name, and not where it opens a sentence."""
    written = Counter(" ".join(keyword.split()) for keyword in keywords.to_pylist())
    uses: dict[str, Counter[str]] = {}
    for form, count in written.items():
        uses.setdefault(form.lower(), Counter())[form] = count
    ranked = sorted(uses.values(), key=Counter.total, reverse=True)
    return [spellings.most_common(1)[0][0] for spellings in ranked[:SHOWN]]


def _first_lines(lines: pa.Table, ranked: Ints) -> list[Line]:
    """The first of the ranked lines, from different documents as far as possible."""
    columns, rows = (
        ["left", "keyword", "right", "document", "probability"],
        ranked[: 5 * LINES_SHOWN],
    )
    records = lines.select(columns).take(rows).to_pylist()
    candidates = [Line(**each, row=row) for each, row in zip(records, rows.tolist(), strict=True)]
    seen = Counter[str]()

    def repeats(line: Line) -> int:
        seen[line.document] += 1
        return seen[line.document]

    return sorted(candidates, key=repeats)[:LINES_SHOWN]


def _examples(lines: pa.Table, ranked: Ints, is_pinned: Bools) -> list[Example]:
    """From the lines that surely have the sense: a few pinned ones, and the more typical half."""
    pinned, typical = ranked[is_pinned[ranked]], ranked[: max(COUNT, len(ranked) // 2)]
    rows = np.r_[pinned[: CANDIDATES // 4], typical][:CANDIDATES]
    columns = lines.select(["before", "keyword", "after", "document"]).take(rows).to_pydict()
    return best_examples(zip(rows.tolist(), *columns.values(), strict=True))
