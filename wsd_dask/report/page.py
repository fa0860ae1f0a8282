"""A study's results as one page of paragraphs, tables and plots."""

from collections.abc import Sequence
from pathlib import Path

from wsd_dask.report.plots import Plot
from wsd_dask.report.tables import Table
from wsd_dask.report.templates import read_assets, write_template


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
