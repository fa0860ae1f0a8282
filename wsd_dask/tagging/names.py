"""The files of a model folder that a user may edit: the senses' names, and the pinned lines."""

from pathlib import Path

from wsd_dask.errors import WsdError
from wsd_dask.formats.tables import read_table, write_table
from wsd_dask.language.spelling import normalize
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.pins import LineLabel

NAMES, PINNED = "senses.csv", "pinned.csv"


def write_names(path: Path, model: Model) -> None:
    rows = [
        {"word": word, "sense": sense, "name": model.names.get(sense, sense)}
        for word, sense in model.inventory.all_senses
    ]
    write_table(path, rows)


def read_names(path: Path, model: Model) -> dict[str, str]:
    """The names that differ from their senses' ids."""
    senses = [sense for _, sense in model.inventory.all_senses]
    known = {normalize(sense): sense for sense in senses} | {sense: sense for sense in senses}
    names: dict[str, str] = {}
    for number, row in read_table(path, ["sense", "name"], language=model.language):
        sense = known.get(row["sense"]) or known.get(normalize(row["sense"]))
        if sense is None:
            raise WsdError(
                f"{path}, row {number}: the model has no sense '{row['sense']}'. Leave that column "
                "as it was, and change only the names."
            )
        name = row["name"] or sense
        if names.setdefault(sense, name) != name:
            raise WsdError(f"{path}, row {number}: {sense} has two names. Keep one of its rows.")
    return {sense: name for sense, name in names.items() if name != sense}


def write_pinned(path: Path, model: Model) -> None:
    write_table(path, map(vars, model.labels))


def read_pinned(path: Path, model: Model) -> list[LineLabel]:
    senses, labels = set(model.inventory.all_senses), []
    columns = ["word", "sense", "left", "keyword", "right"]
    for number, row in read_table(path, columns, language=model.language):
        label = LineLabel(**{name: row[name] for name in columns}, document=row.get("document", ""))
        if (label.word, label.sense) not in senses:
            raise WsdError(
                f"{path}, row {number}: '{label.word}' has no sense '{label.sense}'. In this file, "
                "only delete rows. Give other changes to `wsd refine` with --labels."
            )
        labels.append(label)
    return labels
