"""Tagging one batch, and collecting on the way what is needed to describe the senses."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Columns, Floats, Ints
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.classifier import Decision
from wsd_dask.contexts.passages import lottery
from wsd_dask.contexts.sketches import SKETCH_DIMENSIONS, sketch
from wsd_dask.contexts.windows import Windows, WindowVocabulary
from wsd_dask.description.paragraphs import paragraphs
from wsd_dask.description.summary import FIELD
from wsd_dask.formats.labelled.keys import OTHER_SENSES
from wsd_dask.store.segment import DOCUMENT_COLUMNS
from wsd_dask.tagging.apply import Tagged
from wsd_dask.tagging.model import Model, best_senses

_PERIOD = ["word", "month", "sense"]


@dataclass(frozen=True)
class Drawing:
    """Which occurrences to keep. The rates are shares of each word's uses."""

    line_rates: Floats
    context_rates: Floats
    seed: int
    paragraph_tokens: int
    word_bounds: list[int]  # of the groups of words that are described together


@dataclass(frozen=True)
class SensedWindows(Columns):
    word: Ints
    sense: Ints
    form: Ints
    windows: Windows


@dataclass(frozen=True)
class Observations:
    """What has been seen of some words. The rows of each field are sorted by the word's number."""

    lines: pa.Table
    sketches: Floats  # one for each line
    contexts: SensedWindows  # a larger sample than the lines, to count words in
    periods: pa.Table  # the count for each word, month and sense
    vector_sums: dict[tuple[int, int], Floats]  # for each word and sense

    @classmethod
    def join(cls, parts: list["Observations"]) -> "Observations":
        lines = pa.concat_tables(part.lines for part in parts)
        columns = "word", "sense", "probability", "is_drawn"
        rows = _shown(*(lines[name].to_numpy() for name in columns))
        contexts = SensedWindows.concatenate([part.contexts for part in parts])
        sums: dict[tuple[int, int], Floats] = {}
        for part in parts:
            sums |= {key: sums.get(key, 0) + own for key, own in part.vector_sums.items()}
        return cls(
            lines.take(rows),
            np.concatenate([part.sketches for part in parts])[rows],
            contexts[np.argsort(contexts.word, kind="stable")],
            _summed(pa.concat_tables(part.periods for part in parts)),
            sums,
        )

    def of_words(self, first: int, stop: int) -> "Observations":
        def rows(words: Ints) -> Ints:
            return np.arange(*np.searchsorted(words, [first, stop]))

        lines = rows(self.lines["word"].to_numpy())
        return Observations(
            self.lines.take(lines),
            self.sketches[lines],
            self.contexts[rows(self.contexts.word)],
            self.periods.take(rows(self.periods["word"].to_numpy())),
            {key: own for key, own in self.vector_sums.items() if first <= key[0] < stop},
        )

    def __sizeof__(self) -> int:
        return self.lines.nbytes + self.sketches.nbytes + self.contexts.nbytes + self.periods.nbytes


def observe(
    batch: Batch, model: Model, vocabulary: WindowVocabulary, drawing: Drawing
) -> list[pa.Table | Observations]:
    """The batch's tags, and then what it shows of each group of words."""
    tokens, found = batch.search(model.targets)
    ticket = lottery((found.document + batch.first_document) << 32 | found.start, drawing.seed)
    pinned = model.pinned_senses(tokens, found)
    is_pinned = pinned >= 0
    is_drawn = (ticket < drawing.line_rates[found.target]) | is_pinned
    vectors = _VectorCollector(found.target, is_drawn, pinned)
    decisions = vectors.watch(model.decide(tokens, found, must_encode=is_drawn))
    tagged = Tagged(batch, tokens, batch.documents(), found, *best_senses(decisions, len(found)))

    rows = _shown(found.target, tagged.sense, tagged.probability, is_drawn)
    fields = tagged.documents.drop_columns(list(DOCUMENT_COLUMNS)).take(found.document[rows])
    lines = {
        "word": found.target[rows],
        "sense": tagged.sense[rows],
        "probability": tagged.probability[rows],
        "is_drawn": is_drawn[rows],
        "id": tagged.ids(model, rows).cast(pa.string()),
        "document": tagged.documents["id"].take(found.document[rows]),
        "is_pinned": is_pinned[rows],
        **tagged.concordance(rows),
        **paragraphs(tokens, found[rows], drawing.paragraph_tokens),
        **{FIELD + name: fields[name] for name in fields.column_names if name != OTHER_SENSES},
    }
    counted = np.flatnonzero((ticket < drawing.context_rates[found.target]) | is_pinned)
    counted = counted[np.argsort(found.target[counted], kind="stable")]
    windows = vocabulary.cutter(tokens).cut(found[counted])
    contexts = SensedWindows(
        found.target[counted], tagged.sense[counted], found.form[counted], windows
    )
    periods = _count_periods(tagged)
    seen = Observations(pa.table(lines), vectors.sketches_of(rows), contexts, periods, vectors.sums)
    return [tagged.table(model), *(seen.of_words(*each) for each in pairwise(drawing.word_bounds))]


class _VectorCollector:
    """Takes what it needs from each decision's vectors, so that nothing is encoded again."""

    def __init__(self, words: Ints, is_drawn: Bools, pinned: Ints) -> None:
        self.words, self.is_drawn, self.pinned = words, is_drawn, pinned
        self.sums: dict[tuple[int, int], Floats] = {}
        self._sketches = [np.zeros((1, SKETCH_DIMENSIONS), np.float32)]
        self._rows = [np.array([-1])]

    def watch(self, decisions: Iterator[Decision]) -> Iterator[Decision]:
        for each in decisions:
            if each.block is not None:
                probability = each.probabilities[np.arange(len(each.rows)), each.sense]
                words, is_drawn = self.words[each.rows], self.is_drawn[each.rows]
                shown = _shown(words, each.sense, np.minimum(probability, 1), is_drawn)
                self._sketches.append(sketch(each.block, shown))
                self._rows.append(each.rows[shown])
            if isinstance(each.block, Vectors):
                senses = np.where(self.pinned[each.rows] >= 0, self.pinned[each.rows], each.sense)
                self._add(int(self.words[each.rows[0]]), senses, each.block)
            yield each

    def _add(self, word: int, senses: Ints, block: Vectors) -> None:
        members = (senses == np.arange(senses.max() + 1)[:, None]).astype(np.float32)
        sums = members @ block.matrix + members.sum(axis=1, keepdims=True) * block.origin
        for sense, own in enumerate(sums):
            self.sums[word, sense] = self.sums.get((word, sense), 0) + own

    def sketches_of(self, rows: Ints) -> Floats:
        """Zeros for an occurrence that was decided without a vector."""
        place = np.zeros(len(self.words) + 1, np.int64)
        place[np.concatenate(self._rows)] = np.arange(sum(map(len, self._rows)))
        return np.concatenate(self._sketches)[place[rows]]


def _shown(word: Ints, sense: Ints, probability: Floats, is_drawn: Bools) -> Ints:
    """The rows drawn, and the surest of each sense, so that even a rare one has an example."""
    senses = (word - word.min(initial=2**31)) * (sense.max(initial=0) + 1) + sense
    best = np.zeros(senses.max(initial=0) + 1)
    np.maximum.at(best, senses, probability)
    surest = np.flatnonzero(probability == best[senses])
    is_shown = is_drawn.copy()
    is_shown[surest[np.unique(senses[surest], return_index=True)[1]]] = True
    rows = np.flatnonzero(is_shown)
    return rows[np.argsort(word[rows], kind="stable")]


def _count_periods(tagged: Tagged) -> pa.Table:
    dates = tagged.documents["date"].combine_chunks()
    months = pc.dictionary_encode(pc.utf8_slice_codeunits(dates, 0, len("1998-03")))
    month = months.indices.to_numpy()[tagged.found.document]
    columns = tagged.found.target, month, tagged.sense
    shape = [int(column.max(initial=0)) + 1 for column in columns]
    keys, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    word, month, sense = np.unravel_index(keys, shape)
    return pa.table([word, months.dictionary.take(month), sense, counts], [*_PERIOD, "count"])


def _summed(periods: pa.Table) -> pa.Table:
    sums = periods.group_by(_PERIOD, use_threads=False).aggregate([("count", "sum")])
    return sums.rename_columns({"count_sum": "count"}).sort_by("word")
