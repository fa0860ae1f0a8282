"""The sense report: one page that holds every word, and unpacks a word when it is opened."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.description.summary import FIELD, Sense, WordSummary
from wsd_dask.report.templates import packed, to_json, write_app
from wsd_dask.report.timeline import into_periods
from wsd_dask.tagging.pins import NONE

PARAGRAPHS_PER_BLOCK = 500  # reading one line's paragraph unpacks its block alone

_TEXT_COLUMNS = ["left", "keyword", "right", "document", "title", "date"]
_STYLES = "base widgets senses toolbar cards charts concordance"
_SCRIPTS = """
dom colours packed search kwic list timeline csv xlsx journal revision word address filter controls
concordance labelling corrections exports cards map words toolbar main
"""


@dataclass(frozen=True)
class PackedWord:
    heading: str  # JSON: what the word list and the corrections need of a word that is not open
    body: str  # its senses and lines
    paragraphs: str  # the text around the lines, in blocks parted by blanks


def pack_word(summary: WordSummary) -> PackedWord:
    lines = summary.lines
    columns = lines.select([*_TEXT_COLUMNS, "sense"]).to_pydict()
    columns["probability"] = _thousandths(_floats(lines["probability"]))
    columns["pinned"] = lines["is_pinned"].cast(pa.int8()).to_pylist()
    columns |= {axis: _thousandths(_unit_range(_floats(lines[axis]))) for axis in "xy"}
    fields = [name for name in lines.column_names if name.startswith(FIELD)]
    body = packed(
        {
            "senses": list(map(_card, summary.senses)),
            "lines": columns,
            "fields": {name.removeprefix(FIELD): lines[name].to_pylist() for name in fields},
            "queue": summary.queue,
            "periods": into_periods(summary.timeline),
        }
    )
    heading = {
        "text": summary.word,
        "occurrences": summary.occurrences,
        "ids": [sense.id for sense in summary.senses],
        "names": [sense.label for sense in summary.senses],
        "shares": [round(sense.share, 4) for sense in summary.senses],
        "lineage": summary.lineage,
        "edition": hashlib.sha256(body.encode()).hexdigest()[:12],
    }
    return PackedWord(to_json(heading), body, _paragraphs(lines, columns["left"], columns["right"]))


def write_report(
    path: str | Path,
    words: Iterable[PackedWord],
    *,
    title: str,
    facts: Mapping[str, str],
    failures: Mapping[str, str],
) -> None:
    """Write the words in the order given, one at a time.

    ``facts`` describe the job, and ``failures`` give the reason for each word that has no senses.
    """
    paragraphs: list[str] = []  # they come last, so that the page need not wait for them

    def bodies() -> Iterator[PackedWord]:
        for word in words:
            paragraphs.append(word.paragraphs)
            yield word

    write_app(
        path,
        "senses.html",
        _STYLES.split(),
        _SCRIPTS.split(),
        title=title,
        facts=facts,
        failures=failures,
        words=bodies(),
        paragraphs=paragraphs,
        no_sense=NONE,
        block=PARAGRAPHS_PER_BLOCK,
    )


def _card(sense: Sense) -> dict[str, object]:
    rows = {kind: [line.row for line in getattr(sense, kind)] for kind in ("typical", "doubtful")}
    return vars(sense) | rows


def _paragraphs(lines: pa.Table, lefts: list[str], rights: list[str]) -> str:
    """Each line's paragraph. A tab stands for ``left`` or ``right``, which the page has already."""
    befores, afters = (
        pc.replace_substring(lines[name], "\t", " ").to_pylist() for name in ("before", "after")
    )
    sides = [
        (
            before.removesuffix(left) + "\t" if before.endswith(left) else before,
            "\t" + after.removeprefix(right) if after.startswith(right) else after,
        )
        for before, left, right, after in zip(befores, lefts, rights, afters, strict=True)
    ]
    starts = range(0, len(sides), PARAGRAPHS_PER_BLOCK)
    return " ".join(packed(sides[at : at + PARAGRAPHS_PER_BLOCK]) for at in starts)


def _floats(column: pa.ChunkedArray) -> np.ndarray:
    return np.nan_to_num(column.to_numpy().astype(np.float64))


def _unit_range(values: np.ndarray) -> np.ndarray:
    if len(values) == 0 or np.ptp(values) == 0:
        return np.full(len(values), 0.5)
    return (values - values.min()) / np.ptp(values)


def _thousandths(values: np.ndarray) -> list[int]:
    return np.rint(values * 1000).astype(np.int64).tolist()
