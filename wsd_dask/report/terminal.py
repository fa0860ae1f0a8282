"""Results for the terminal. Corpus text is always wrapped in `Text`, so it is never markup."""

import re
from collections.abc import Mapping, Sequence

from rich.cells import set_cell_size
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from wsd_dask.description.summary import Line, Sense

WORDS_SHOWN = 30
LEFT_CELLS = 36


def facts(entries: Mapping[str, str]) -> Table:
    """Labelled values, leaving out the empty ones."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for label, value in entries.items():
        if value:
            table.add_row(Text(label), Text(value))
    return table


def stacked(*parts: RenderableType) -> Group:
    """One below the other, with a blank line between."""
    return Group(*[each for part in parts for each in ("", part)][1:])


def sense_cards(words: Mapping[str, Sequence[Sense]], files: Mapping[str, str]) -> Group:
    parts: list[RenderableType] = []
    for word, senses in list(words.items())[:WORDS_SHOWN]:
        total = sum(sense.count for sense in senses)
        parts.append(Rule(Text(f"{word}: {total:,} occurrences", style="bold"), align="left"))
        for sense in (each for each in senses if each.count):
            parts.append(
                Text.assemble((sense.id, "bold"), f"  {sense.share:.1%}  ", (sense.name, "cyan"))
            )
            clues = facts(
                {"near": ", ".join(sense.telling_words), "as in": ", ".join(sense.collocations[:5])}
            )
            parts.append(Padding(Group(clues, _concordance(sense.typical[:2])), (0, 0, 1, 2)))
    if len(words) > WORDS_SHOWN:
        parts.append(Text(f"The other {len(words) - WORDS_SHOWN:,} words are in the report."))
    return Group(*parts, facts(files))


def _concordance(lines: Sequence[Line]) -> Group:
    def flat(text: str) -> str:
        return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)

    def centred(line: Line) -> Text:
        left = set_cell_size(flat(line.left)[::-1], LEFT_CELLS)[::-1]
        parts = left, (flat(line.keyword), "bold not dim"), flat(line.right)
        return Text.assemble(*parts, style="dim", no_wrap=True, overflow="crop")

    return Group(*map(centred, lines))
