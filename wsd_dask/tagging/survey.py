"""Tagging a corpus for discovery's report: beside the tags, counts over time and example lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Bools, Floats, Ints
from wsd_dask.contexts.batches import Batch
from wsd_dask.contexts.windows import Windows, lottery
from wsd_dask.discrimination.model import DiscoveredModel
from wsd_dask.tagging.apply import Tagged

_PERIOD = ["word", "month", "sense"]


@dataclass(frozen=True)
class Survey:
    """What has been seen of all the words. Both tables are sorted by the word's number."""

    lines: pa.Table
    windows: Windows  # one for each line
    periods: pa.Table  # the count for each word, month and sense

    @classmethod
    def join(cls, parts: list["Survey"]) -> "Survey":
        lines = pa.concat_tables(part.lines for part in parts)
        columns = "word", "sense", "probability", "is_drawn"
        rows = _shown(*(lines[name].to_numpy() for name in columns))
        windows = Windows.concatenate([part.windows for part in parts])
        periods = _summed(pa.concat_tables(part.periods for part in parts))
        return cls(lines.take(rows), windows[rows], periods)

    def of_word(self, word: int) -> "Survey":
        lines, periods = (slice(*np.searchsorted(each, [word, word + 1])) for each in self._words)
        return Survey(self.lines[lines], self.windows[lines], self.periods[periods])

    @cached_property
    def _words(self) -> tuple[Ints, Ints]:
        return self.lines["word"].to_numpy(), self.periods["word"].to_numpy()

    def __sizeof__(self) -> int:
        return self.lines.nbytes + self.windows.__sizeof__() + self.periods.nbytes


def survey_batch(
    batch: Batch, model: DiscoveredModel, rates: Floats, seed: int
) -> tuple[pa.Table, Survey]:
    """The tags and the survey. ``rates`` is the share of each word's uses to keep as lines."""
    tokens, found = batch.search(model.targets)
    view = model.encoder.lens.over(tokens, batch.first_document)
    tagged = Tagged(batch, tokens, batch.documents(), found, *model.decide(view, found))
    place = (found.document + batch.first_document) << 32 | found.start
    is_drawn = lottery(place, seed) < rates[found.target]
    rows = _shown(found.target, tagged.sense, tagged.probability, is_drawn)
    lines = {
        "word": found.target[rows],
        "sense": tagged.sense[rows],
        "probability": tagged.probability[rows],
        "is_drawn": is_drawn[rows],
        "document": tagged.documents["id"].take(found.document[rows]),
        **tagged.concordance(rows),
    }
    survey = Survey(pa.table(lines), view.cut(found[rows]), _count_periods(tagged))
    return tagged.table(model), survey


def _shown(word: Ints, sense: Ints, probability: Floats, is_drawn: Bools) -> Ints:
    """The rows drawn, and the surest of each sense, so that even a rare one has an example."""
    senses = word * (sense.max(initial=0) + 1) + sense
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
