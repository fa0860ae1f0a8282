"""The file in which a user renames and merges discovered senses."""

from pathlib import Path

from wsd_dask.errors import WsdError
from wsd_dask.formats.tables import read_table, write_table
from wsd_dask.language.spelling import normalize
from wsd_dask.tagging.model import Model

NAMES = "senses.csv"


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
