"""One round of the loop: from a model and corrections to the next model."""

from collections.abc import Sequence

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.console import announce
from wsd_dask.contexts.batches import Batch
from wsd_dask.discrimination.lessons import Lesson
from wsd_dask.errors import WsdError
from wsd_dask.refining.corrections import Corrections
from wsd_dask.refining.edited import labels_meant
from wsd_dask.refining.learning import learn_corrections
from wsd_dask.refining.revising import Revision
from wsd_dask.tagging.model import Model
from wsd_dask.tagging.pins import NONE


def refine_model(
    cluster: Cluster,
    batches: Sequence[Batch],
    counts: Ints,
    model: Model,
    corrections: Corrections,
    divide: Sequence[str],
    seed: int,
) -> Model:
    """``counts`` says how often each of the model's words occurs in the batches."""
    revision = Revision(model)
    revision.rename(corrections.renamings)
    revision.pin(labels_meant(cluster, batches, model, revision, corrections))
    if named := [revision.model.names[sense] for sense in revision.added]:
        announce(f"New senses: {', '.join(named[:20])}" + ", …" * (len(named) > 20))
    divisions: dict[int, list[str]] = {}
    for word, sense in dict.fromkeys(map(revision.find_anywhere, divide)):
        divisions.setdefault(model.words.index(word), []).append(sense)
        announce(f"Dividing {sense}. Its other part is {revision.add(word)}.")

    relabelled = sorted(map(model.words.index, revision.changed))
    for number in (*relabelled, *divisions):
        if not counts[number]:
            raise WsdError(
                f"'{model.words[number]}' does not occur in the corpus. Name the one that its "
                "senses were found in."
            )
    refined = learn_corrections(
        cluster, batches, revision.model, counts, relabelled, divisions, seed
    )
    if gone := [
        s for s in _given_up(refined) if s not in _given_up(model) and s not in revision.added
    ]:
        announce(
            f"Given up, since their typical lines were moved: {', '.join(gone[:20])}. To bring "
            "one back, label a line with it."
        )
    return refined


def _given_up(model: Model) -> list[str]:
    return [
        sense
        for ids, clustering in zip(model.inventory.senses, model.clusterings, strict=True)
        for step in clustering.steps[-1:]
        if isinstance(step, Lesson)
        for sense, is_open in zip(ids, step.is_open, strict=False)
        if not is_open and model.names.get(sense) != NONE
    ]
