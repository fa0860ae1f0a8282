"""The sense report: one page that holds every word, and unpacks a word when it is opened."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsd_dask.description.summary import Line, WordSummary
from wsd_dask.report.paragraphs import paragraph_around
from wsd_dask.report.templates import packed, to_json, write_app
from wsd_dask.report.timeline import into_periods

NONE = "none of these"
QUEUE = 20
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


def paragraph_tokens(lines: int) -> int:
    """How far beyond each end of a line a report of that many lines can afford to keep the text."""
    return int(np.clip(2_000_000 // max(lines, 1), 20, 80))


def pack_word(summary: WordSummary) -> PackedWord:
    lines = summary.lines
    columns = {name: lines[name].to_pylist() for name in [*_TEXT_COLUMNS, "sense"]}
    columns["probability"] = _thousandths(_floats(lines["probability"]))
    columns["pinned"] = [0] * len(lines)
    columns |= {axis: _thousandths(_unit_range(_floats(lines[axis]))) for axis in "xy"}

    def rows(examples: list[Line]) -> list[int]:
        return [columns["left"].index(line.left) for line in examples]

    senses = [
        vars(sense)
        | {"typical": rows(sense.typical), "doubtful": rows(sense.doubtful), "forms": []}
        | {
            "examples": [
                {"row": row, "sentence": " ".join((line.left + line.keyword + line.right).split())}
                for row, line in zip(rows(sense.typical), sense.typical, strict=True)
            ]
        }
        for sense in summary.senses
    ]
    body = packed(
        {
            "senses": senses,
            "lines": columns,
            "fields": _fields(lines),
            "queue": np.argsort(columns["probability"], kind="stable")[:QUEUE].tolist(),
            "periods": into_periods(summary.timeline),
        }
    )
    edition = hashlib.sha256((summary.word + body).encode()).hexdigest()[:12]
    heading = {
        "text": summary.word,
        "occurrences": summary.occurrences,
        "ids": [sense.id for sense in summary.senses],
        "names": [sense.id for sense in summary.senses],
        "shares": [round(sense.share, 4) for sense in summary.senses],
        "lineage": f"m{edition}",
        "edition": edition,
    }
    return PackedWord(to_json(heading), body, _paragraphs(lines))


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


def _fields(lines: pa.Table) -> dict[str, list[str]]:
    if "fields" not in lines.column_names:
        return {}
    fields = pa.Table.from_struct_array(lines["fields"])
    return fields.to_pydict()


def _paragraphs(lines: pa.Table) -> str:
    """Each line's paragraph. A tab stands for ``left`` or ``right``, which the page has already."""
    if "before" not in lines.column_names:
        lines = lines.append_column("before", pa.repeat("", len(lines)))
        lines = lines.append_column("after", pa.repeat("", len(lines)))
        lines = lines.append_column("start", pa.repeat(0, len(lines)))
    columns = lines.select(["before", "left", "keyword", "right", "after", "start"]).to_pydict()
    sides = []
    for before, left, keyword, right, after, start in zip(*columns.values(), strict=True):
        is_first = start <= len(before) + len(left)
        before, after = paragraph_around(before + left, keyword, right + after, is_first)
        before, after = before.replace("\t", " "), after.replace("\t", " ")
        if before.endswith(left):
            before = before.removesuffix(left) + "\t"
        if after.startswith(right):
            after = "\t" + after.removeprefix(right)
        sides.append((before, after))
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
