"""The inventory: a table with a row for each sense, to hand over."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from wsd_dask.description.examples import COUNT
from wsd_dask.description.summary import Sense
from wsd_dask.formats.tables import write_table
from wsd_dask.tagging.pins import NONE

INVENTORIES = "inventory.csv", "inventory.xlsx"
_LISTS = "forms", "substitutes", "telling_words", "collocations"


def write_inventory(folder: Path, words: Mapping[str, Sequence[Sense]]) -> None:
    rows = [
        _row(word, sense)
        for word, senses in words.items()
        for sense in senses
        if sense.count and sense.name != NONE
    ]
    for name in INVENTORIES:
        write_table(folder / name, rows, keep_earlier=False)


def _row(word: str, sense: Sense) -> dict[str, object]:
    sentences = [example.sentence for example in sense.examples] + [""] * COUNT
    return {
        "word": word,
        "sense": sense.id,
        "name": sense.name,
        "occurrences": sense.count,
        "share": round(sense.share, 4),
        **{name: ", ".join(getattr(sense, name)) for name in _LISTS},
        **{f"example_{place + 1}": sentences[place] for place in range(COUNT)},
    }
