"""Telling a user's changes to a concordance from the rows that still show the model's own tags."""

from collections.abc import Sequence

import numpy as np

from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.contexts.batches import Batch
from wsd_dask.errors import WsdError
from wsd_dask.refining.corrections import Corrections
from wsd_dask.refining.revising import Revision
from wsd_dask.tagging.model import Model, best_senses
from wsd_dask.tagging.pins import LineLabel, Pins

ROUNDING = 0.006  # a spreadsheet may have saved two decimals

Guess = tuple[int, str, float]
"""The number of a row, and the id and probability of the sense that the model gives its line."""


def labels_meant(
    cluster: Cluster,
    batches: Sequence[Batch],
    model: Model,
    revision: Revision,
    corrections: Corrections,
) -> list[LineLabel]:
    """The labels, less a concordance's unchanged rows: pinning those would freeze every guess."""
    if not corrections.tagged:
        return corrections.labels
    rows = {number: corrections.labels[number] for number in corrections.tagged}
    pins = Pins(list(rows.values()), model.words)
    guesses: dict[int, dict[str, list[float]]] = {}  # a line that is repeated may have several
    with cluster.stage("find changed rows"):
        for own in cluster.stream(_guess, batches, cluster.share(model), cluster.share(pins)):
            for line, sense, probability in own:
                guesses.setdefault(line, {}).setdefault(sense, []).append(probability)

    unchanged, recognized = set(), 0
    for number, row in rows.items():
        own_guesses = guesses.get(pins.number_of(row.word, row.left, row.right), {})
        probabilities = np.concatenate([[], *own_guesses.values()])
        recognized += (abs(probabilities - corrections.tagged[number]) < ROUNDING).any()
        named = revision.find(row.word, row.sense)
        if named and not own_guesses.keys().isdisjoint(revision.merged_with(row.word, named)):
            unchanged.add(number)
    if 2 * recognized < len(rows):
        raise WsdError(
            "The concordance was not tagged by this model in this corpus, so your changes cannot "
            "be told from the rest. Refine the model that tagged it, or keep only the rows that "
            "you have checked and delete the column 'probability'."
        )
    announce(
        f"{len(rows) - len(unchanged):,} of the concordance's {len(rows):,} rows were changed, and "
        "are labels. To confirm a row as it is, put yes in a column 'checked'."
    )
    return [label for number, label in enumerate(corrections.labels) if number not in unchanged]


def _guess(batch: Batch, model: Model, pins: Pins) -> list[Guess]:
    tokens, found = batch.search(model.targets)
    found = found[np.isin(found.target, pins.targets)]
    lines = pins.find(tokens, found)
    senses, probability = best_senses(model.decide(tokens, found), len(found))
    ids = {word: model.ids_of(word) for word in pins.targets}
    return [
        (int(lines[row]), ids[found.target[row]][senses[row]][0], float(probability[row]))
        for row in np.flatnonzero(lines >= 0)
    ]
