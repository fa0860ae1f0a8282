"""Applying a model of either kind to one batch."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Floats, Ints, bounds_of
from wsd_dask.contexts.batches import Batch, InstanceBatch
from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.language.tokens import Tokens
from wsd_dask.tagging.folder import Tagger

CONTEXT_TOKENS = 14  # on each side of a concordance line
_LINES_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Tagged:
    """A batch's occurrences with their senses."""

    batch: Batch
    tokens: Tokens
    documents: pa.Table
    found: Occurrences
    sense: Ints  # within each occurrence's word
    probability: Floats

    @classmethod
    def of(cls, batch: Batch, model: Tagger) -> "Tagged":
        tokens, found = batch.search(model.targets)
        answers = model.predict(tokens, found) if len(found) else (found.target, np.empty(0))
        return cls(batch, tokens, batch.documents(), found, *answers)

    def sense_numbers(self, model: Tagger) -> Ints:
        """Senses numbered through all the model's words."""
        return bounds_of([len(senses) for senses in model.senses])[self.found.target] + self.sense

    def table(self, model: Tagger) -> pa.Table:
        """The tag records. What repeats is dictionary-encoded, to keep the transfer small."""
        found = self.found
        word = _labels(found.target, pa.array(model.words))
        sense = _labels(self.sense_numbers(model), pa.array([s for w in model.senses for s in w]))
        document = _labels(found.document, self.documents["id"].combine_chunks())
        columns = {"word": word, "sense": sense, "probability": self.probability}
        if isinstance(self.batch, InstanceBatch):
            return pa.table({"id": document, **columns})
        # Sources may repeat their own ids, so a tag's id has the document's number instead.
        parts = word, pa.array(found.document + self.batch.first_document), pa.array(found.start)
        ids = pc.binary_join_element_wise(*(part.cast(pa.string()) for part in parts), ":")
        place = {"document": document, "start": found.start, "end": found.end}
        return pa.table({"id": ids, **columns, **place})

    def concordance(self, rows: Ints | slice = slice(None)) -> dict[str, pa.ChunkedArray]:
        """The original text around these occurrences, and their documents' titles and dates."""
        tokens, found = self.tokens, self.found[rows]
        runs = (found[at : at + _LINES_AT_ONCE] for at in range(0, len(found) or 1, _LINES_AT_ONCE))
        lines = pa.concat_tables(_lines(tokens, run) for run in runs)
        sources = self.documents.select(["title", "date"]).take(found.document)
        return {name: table[name] for table in (lines, sources) for name in table.column_names}


def _lines(tokens: Tokens, found: Occurrences) -> pa.Table:
    start = np.maximum(found.first - CONTEXT_TOKENS, tokens.bounds[found.document])
    stop = np.minimum(found.stop + CONTEXT_TOKENS, tokens.bounds[found.document + 1])
    begins = found.start - tokens.offsets(start)
    ends = begins + found.end - found.start
    texts = tokens.text(start, stop).to_pylist()
    spans = list(zip(texts, begins.tolist(), ends.tolist(), strict=True))
    columns = {
        "left": [text[:begin] for text, begin, _ in spans],
        "keyword": [text[begin:end] for text, begin, end in spans],
        "right": [text[end:] for text, _, end in spans],
    }
    return pa.table({name: pa.array(each, pa.large_string()) for name, each in columns.items()})


def tag_batch(batch: Batch, model: Tagger, concordance: bool, evidence: bool) -> pa.Table:
    tagged = Tagged.of(batch, model)
    table = tagged.table(model)
    if concordance:
        for name, column in tagged.concordance().items():
            table = table.append_column(name, column)
    if evidence:
        reasons = model.explain(tagged.tokens, tagged.found)  # type: ignore[attr-defined]
        table = table.append_column("evidence", pa.array(reasons, pa.string()))
    return table


def _labels(numbers: Ints, labels: pa.Array) -> pa.Array:
    return pa.DictionaryArray.from_arrays(numbers.astype(np.int32), labels)
