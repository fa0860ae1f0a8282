"""Tables of figures, for the terminal, a notebook or a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

import rich.box
import rich.table
from rich.jupyter import JupyterMixin
from rich.text import Text

Cell = str | float | None

_FIGURE = re.compile(r"[-+−–—]?(\d[\d.,±%×*()/ ]*([A-Za-z/]{0,4}|to [-\d.]+))?|nan")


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


def percent(fraction: float | None, deviation: float | None = None, *, digits: int = 1) -> str:
    """Such as ``75.9`` or ``75.9±0.3``, and a dash for what is undefined."""
    if fraction is None:
        return "-"
    spread = "" if deviation is None else f"±{100 * deviation:.{digits}f}"
    return f"{100 * fraction:z.{digits}f}{spread}"


def _show(cell: Cell) -> str:
    if isinstance(cell, Integral):
        return f"{cell:,}"
    if isinstance(cell, Real):
        return f"{cell:,.2f}"
    return "" if cell is None else str(cell)
