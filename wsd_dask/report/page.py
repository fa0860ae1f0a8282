"""A study's results as one page of paragraphs, tables and plots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Literal

import rich.box
import rich.table
from rich.jupyter import JupyterMixin
from rich.text import Text

from wsd_dask.report.plots import Plot
from wsd_dask.report.templates import read_assets, write_template

Cell = str | float | None

_FIGURE = re.compile(r"[-+−–—]?(\d[\d.,±%×*()/ ]*[A-Za-z/]{0,4})?|nan")


@dataclass(frozen=True)
class Table(JupyterMixin):
    """Floats show two decimals and None is blank; give a string for any other format."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def texts(self) -> list[list[str]]:
        return [[_show(cell) for cell in row] for row in self.rows]

    def alignments(self) -> list[Literal["left", "right"]]:
        """Right for a column of figures, such as ``1,024``, ``75.9 ± 0.3`` or ``1.9×``."""
        rows = self.texts()
        return [
            "right" if all(_FIGURE.fullmatch(row[column]) for row in rows) else "left"
            for column in range(len(self.columns))
        ]

    def __rich__(self) -> rich.table.Table:
        table = rich.table.Table(
            title=Text(self.title, style="bold"),
            caption=Text(self.note, style="dim"),
            title_justify="left",
            caption_justify="left",
            box=rich.box.SIMPLE_HEAD,
            show_edge=False,
            pad_edge=False,
            min_width=min(max(len(self.title), len(self.note)), 60),
        )
        for column, alignment in zip(self.columns, self.alignments(), strict=True):
            table.add_column(Text(column), justify=alignment, overflow="fold")
        for row in self.texts():
            table.add_row(*map(Text, row))
        return table


def write_page(path: str | Path, title: str, parts: Sequence[Table | Plot | str]) -> None:
    """Write a self-contained page. A plain string is a paragraph."""
    write_template(
        path,
        "page.html",
        title=title,
        style=read_assets("base.css", "page.css"),
        parts=[(_kind(part), part) for part in parts],
    )


def _kind(part: Table | Plot | str) -> str:
    if isinstance(part, Table):
        return "table"
    return "plot" if isinstance(part, Plot) else "paragraph"


def _show(cell: Cell) -> str:
    if isinstance(cell, Integral):
        return f"{cell:,}"
    if isinstance(cell, Real):
        return f"{cell:,.2f}"
    return "" if cell is None else str(cell)
