"""The result of `compare`: a ranking for the terminal, a table and a page."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import numpy as np
from rich.console import RenderableType

from wsd_dask.change.comparing import LEAST_USES, Changes, WordChange, is_after
from wsd_dask.change.counts import SenseCounts
from wsd_dask.change.sources import TagSource
from wsd_dask.formats.output import OutputFolder
from wsd_dask.formats.tables import write_table
from wsd_dask.report.discovery import REPORT
from wsd_dask.report.result import Result
from wsd_dask.report.tables import Cell, Table
from wsd_dask.report.templates import packed, write_app
from wsd_dask.report.terminal import facts, stacked

if TYPE_CHECKING:
    import pandas

PAGE, TABLE = "change.html", "change.csv"
SIGNIFICANT = 0.05
_WORDS_SHOWN, _LINES_SHOWN = 20, 3
_NOT_IN_TABLE = ("senses", "counts", "hints")
_STYLES = "base widgets senses charts change"
_SCRIPTS = "dom colours packed kwic list timeline address change"


@dataclass(frozen=True)
class Comparison(Result):
    """Words by how much the shares of their senses differ between the groups, the most first."""

    output: str
    by: str
    groups: list[str]
    words: list[WordChange]
    too_rare: list[str]  # words with too few uses in all groups but one
    folder: OutputFolder = field(repr=False, compare=False)

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows of ``change.csv``."""
        import pandas

        return pandas.DataFrame(self.rows())

    def rows(self) -> Iterator[dict[str, Any]]:
        for word in self.words:
            row = {name: value for name, value in vars(word).items() if name not in _NOT_IN_TABLE}
            for side in ("gained", "lost"):
                row[side] = "; ".join(row[side])
                row[f"{side}_like"] = _like(word, getattr(word, side))
            yield row | {"note": ""}
        for rare in self.too_rare:
            yield {"word": rare, "note": f"under {LEAST_USES} uses in all groups but one"}

    def __rich__(self) -> RenderableType:
        columns = ["Word", "Change", "q", "Gained", "Lost", "Turn"]
        rows: list[list[Cell]] = [
            [
                word.word,
                word.change,
                f"{word.q_value:.3f}",
                _like(word, word.gained[:2]),
                _like(word, word.lost[:2]),
                word.turn,
            ]
            for word in self.words[:_WORDS_SHOWN]
        ]
        width = len(columns) - (len(self.groups) == 2)
        significant = sum(word.q_value < SIGNIFICANT for word in self.words)
        summary = {
            "Groups": _listed(self.groups),
            "Changed": f"{significant:,} of {len(self.words):,} words have q < {SIGNIFICANT}",
            "Too rare": _listed(self.too_rare),
            "Report": str(Path(self.output, PAGE)),
            "Table": str(Path(self.output, TABLE)),
        }
        ranking = Table(f"Change by {self.by}", columns[:width], [row[:width] for row in rows])
        return stacked(ranking, facts(summary))


def write_comparison(
    result: Comparison, changes: Changes, tags: SenseCounts, source: TagSource
) -> None:
    folder, groups = result.folder, changes.groups
    rows = list(result.rows())
    write_table(folder.draft / TABLE, rows, columns=list(rows[0]))
    lines = _lines_by_side(changes, tags, source)
    words = [
        vars(word) | {"lines": [lines[word.word, sense] for sense in word.senses]}
        for word in result.words
    ]
    data = {
        "field": tags.column,
        "groups": groups.labels,
        "spans": groups.spans,
        "report": _link(source.tags.with_name(REPORT), folder.path) if source.digest else "",
        "significant": SIGNIFICANT,
        "words": words,
    }
    write_app(
        folder.draft / PAGE,
        "change.html",
        _STYLES.split(),
        _SCRIPTS.split(),
        title=f"Change by {result.by}",
        groups=_listed(groups.labels),
        too_rare=result.too_rare,
        least_uses=LEAST_USES,
        data=packed(data),
    )


def _like(word: WordChange, senses: list[str]) -> str:
    return "; ".join(word.hints[sense] for sense in senses)


def _listed(names: list[str], most: int = 6) -> str:
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 2])}, …, {names[-1]} ({len(names):,})"


def _link(report: Path, folder: Path) -> str:
    """Relative if it can be, so that the two folders can be moved together."""
    try:
        return quote(Path(os.path.relpath(report.resolve(), folder.resolve())).as_posix())
    except ValueError:  # on another drive
        return report.as_uri()


def _lines_by_side(
    changes: Changes, tags: SenseCounts, source: TagSource
) -> dict[tuple[str, str], list[list[dict[str, str]]]]:
    """For each sense, its surest lines before and after its word's turn, from several documents."""
    chosen: dict[tuple[str, str], list[list[Any]]] = defaultdict(lambda: [[], []])
    if source.digest is None:
        return chosen
    groups, by_sense = changes.groups, source.digest["lines"].combine_chunks()
    lines, bounds = by_sense.values, by_sense.offsets.to_numpy()
    group_of = {name: groups.number_of.get(value) for name, value in tags.documents}
    documents = lines.field("document").to_numpy(zero_copy_only=False)
    sides = {w.word: is_after(groups, groups.labels.index(w.turn)).tolist() for w in changes.words}
    taken: list[tuple[list[Any], int]] = []
    for sense, start, stop in zip(source.senses(), bounds, bounds[1:], strict=False):
        shown: list[set[str]] = [set(), set()]
        for row, document in enumerate(documents[start:stop] if sense[0] in sides else (), start):
            if (group := group_of.get(document)) is not None:
                side = sides[sense[0]][group]
                if document not in shown[side] and len(shown[side]) < _LINES_SHOWN:
                    shown[side].add(document)
                    taken.append((chosen[sense][side], row))
    records = lines.take(np.array([row for _, row in taken], np.int64)).to_pylist()
    for (place, _), record in zip(taken, records, strict=True):
        place.append(record)
    return chosen
