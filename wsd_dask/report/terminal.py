"""Results for the terminal. Corpus text is always wrapped in `Text`, so it is never markup."""

from collections.abc import Mapping

from rich.table import Table
from rich.text import Text


def facts(entries: Mapping[str, str]) -> Table:
    """Labelled values, leaving out the empty ones."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for label, value in entries.items():
        if value:
            table.add_row(Text(label), Text(value))
    return table
