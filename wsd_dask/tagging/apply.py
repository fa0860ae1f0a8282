"""Applying a model to one batch, and laying out the tags as a table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Floats, Ints, bounds_of, ranges
from wsd_dask.contexts.batches import Batch, InstanceBatch
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.contexts.classifier import Decision
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled.keys import DISCOVERED, ORIGIN_COLUMN, OTHER_SENSES, TRAINED
from wsd_dask.language.tokens import Tokens
from wsd_dask.tagging.model import Model, best_senses

CONTEXT_TOKENS = 14  # on each side of a concordance line
_LINES_AT_ONCE = 1 << 16
# A document's field of such a name is written as ``document_NAME``.
_OWN_COLUMNS = {
    "word", "sense", "probability", "document", "start", "end", "senses", "vector", "evidence",
    "left", "keyword", "right", ORIGIN_COLUMN,
}  # fmt: skip


@dataclass(frozen=True)
class Extras:
    """The columns that tags may have besides their own. See `TagOptions`."""

    concordance: bool = False
    evidence: bool = False
    graded: bool = False
    vectors: bool = False


@dataclass(frozen=True)
class Tagged:
    """A batch's occurrences with their senses."""

    batch: Batch
    tokens: Tokens
    documents: pa.Table
    found: Occurrences
    sense: Ints  # within each occurrence's word
    probability: Floats

    def ids(self, model: Model, rows: Ints | slice = slice(None)) -> pa.Array:
        found = self.found[rows]
        if isinstance(self.batch, InstanceBatch):
            return _labels(found.document, self.documents["id"])
        # Sources may repeat their own ids, so a tag's id has the document's number instead.
        word = _labels(found.target, pa.array(model.words))
        parts = word, pa.array(found.document + self.batch.first_document), pa.array(found.start)
        return pc.binary_join_element_wise(*(part.cast(pa.string()) for part in parts), ":")

    def table(self, model: Model, more: dict[str, Any] | None = None) -> pa.Table:
        """The tag records. What repeats is dictionary-encoded, to keep the transfer small."""
        found, (names, firsts) = self.found, _all_senses(model)
        columns = {
            "id": self.ids(model),
            "word": _labels(found.target, pa.array(model.words)),
            "sense": _labels(firsts[found.target] + self.sense, names),
            "probability": self.probability,
        }
        unwritten = {"id", "title", OTHER_SENSES}.intersection(self.documents.column_names)
        about = self.documents.drop_columns(list(unwritten))
        if not isinstance(self.batch, InstanceBatch):
            document = _labels(found.document, self.documents["id"])
            columns |= {"document": document, "start": found.start, "end": found.end}
        elif "date" not in self.batch.fields:
            about = about.drop_columns("date")
        for name in about.column_names:
            title = f"document_{name}" if name in _OWN_COLUMNS else name
            columns[title] = _labels(found.document, about[name])
        origin = pa.array([TRAINED if model.is_trained else DISCOVERED])
        return pa.table(columns | (more or {}) | {ORIGIN_COLUMN: _labels(0 * found.target, origin)})

    def concordance(self, rows: Ints | slice = slice(None)) -> dict[str, pa.ChunkedArray]:
        """The original text around these occurrences, and their documents' titles and dates."""
        tokens, found = self.tokens, self.found[rows]
        runs = (found[at : at + _LINES_AT_ONCE] for at in range(0, len(found) or 1, _LINES_AT_ONCE))
        lines = pa.concat_tables(_lines(tokens, run) for run in runs)
        sources = self.documents.select(["title", "date"]).take(found.document)
        return {name: table[name] for table in (lines, sources) for name in table.column_names}


def tag_batch(batch: Batch, model: Model, extras: Extras) -> pa.Table:
    tokens, found = batch.search(model.targets)
    decisions = model.decide(tokens, found, np.ones(len(found), bool) if extras.vectors else None)
    more: dict[str, Any] = {}
    if extras.graded or extras.vectors:
        kept = [each if extras.vectors else replace(each, block=None) for each in decisions]
        more |= {"senses": _graded(kept, found, model)} if extras.graded else {}
        more |= {"vector": _vectors(kept, len(found))} if extras.vectors else {}
        decisions = iter(kept)
    tagged = Tagged(batch, tokens, batch.documents(), found, *best_senses(decisions, len(found)))
    if extras.concordance:
        more |= tagged.concordance()
    if extras.evidence:
        more["evidence"] = pa.array(model.explain(tokens, found), pa.string())
    return tagged.table(model, more)


def _lines(tokens: Tokens, found: Occurrences) -> pa.Table:
    snippets = vars(Snippets.cut(tokens, found, CONTEXT_TOKENS))
    return pa.table({name: pa.array(each, pa.large_string()) for name, each in snippets.items()})


def _graded(decisions: list[Decision], found: Occurrences, model: Model) -> pa.Array:
    """For each occurrence, a map from every sense of its word to its probability."""
    names, firsts = _all_senses(model)
    senses, bounds = ranges(firsts[found.target], firsts[found.target + 1])
    values = np.zeros(len(senses), np.float32)
    values[bounds[:-1]] = 1
    for each in decisions:
        places, own_bounds = ranges(bounds[each.rows], bounds[each.rows + 1])
        widths = np.diff(own_bounds)
        padded = np.pad(each.probabilities, [(0, 0), (0, widths.max())])
        values[places] = padded[np.arange(padded.shape[1]) < widths[:, None]]
    return pa.MapArray.from_arrays(bounds.astype(np.int32), names.take(senses), values)


def _vectors(decisions: list[Decision], count: int) -> pa.Array:
    encoded = [(each.rows, each.block) for each in decisions if isinstance(each.block, Vectors)]
    if count and not encoded:
        raise WsdError("Only a discovered model that is not naive Bayes gives --vectors.")
    vectors = np.zeros((count, len(encoded[0][1].origin) if count else 0), np.float32)
    for rows, block in encoded:
        vectors[rows] = block.rows()
    return pa.LargeListArray.from_arrays(np.arange(count + 1) * vectors.shape[1], vectors.ravel())


def _all_senses(model: Model) -> tuple[pa.Array, Ints]:
    """The senses of all the model's words in a row, and where each word's start."""
    names = pa.array([sense for senses in model.senses for sense in senses])
    return names, bounds_of([len(senses) for senses in model.senses])


def _labels(numbers: Ints, labels: pa.Array | pa.ChunkedArray) -> pa.Array:
    whole = labels.combine_chunks() if isinstance(labels, pa.ChunkedArray) else labels
    return pa.DictionaryArray.from_arrays(numbers.astype(np.int32), whole)
