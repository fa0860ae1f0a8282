"""Choosing, by cross-validation, what the linear model takes from a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wsd_dask.arrays import Ints
from wsd_dask.cluster import Cluster
from wsd_dask.formats.records import Instance
from wsd_dask.identification.linear import Inputs, Linear
from wsd_dask.identification.mining import Miner
from wsd_dask.identification.training import FOLDS, cross_validate, folds_of, train_linear


@dataclass(frozen=True)
class Trial:
    """One way to use the corpus, and how it did on held-out folds."""

    cloze: bool
    ngram: int | None
    ratio: float | None
    mined: int
    accuracy: float
    rare_recall: float
    chosen: bool = False


def train_with_corpus(
    cluster: Cluster,
    instances: Sequence[Instance],
    inputs: Inputs,
    miner: Miner,
    settings: Sequence[tuple[int, float]],
    seed: int,
) -> tuple[Linear, list[Trial]]:
    """The encoder stays unless it lowers accuracy. Then, of the mining ``settings`` (N and ratio)
    that do not lower it either, the one with the best recall of rare senses stays.
    """
    # Instances that were mined earlier came from the patterns of every fold, so they sit out.
    labelled = miner.labelled
    folds, (_, gold) = folds_of(labelled, seed), inputs.inventory.labels(labelled)

    def figures(answers: Ints) -> tuple[float, float]:
        right, is_rare = answers == gold, gold > 0
        return float(right.mean()), float(right[is_rare].sum() / max(1, is_rare.sum()))

    trials = []
    if inputs.encoder is not None:
        without = replace(inputs, encoder=None)
        for each in (without, inputs):
            (answers,) = cross_validate(cluster, labelled, folds, each)
            trials.append(Trial(each is inputs, None, None, 0, *figures(answers)))
        if trials[1].accuracy < trials[0].accuracy:
            inputs = without
    cloze = inputs.encoder is not None

    # Each fold is mined with the other folds' patterns alone, and all in one pass over the corpus.
    subsets = [*(folds != fold for fold in range(FOLDS)), folds >= 0]
    quotas = [miner.quota(*setting, rows) for setting in settings for rows in subsets]
    mined = [each.instances for each in miner.mine(cluster, quotas, seed)] if quotas else []
    whole = mined[FOLDS :: FOLDS + 1]
    del mined[FOLDS :: FOLDS + 1]
    candidates: dict[Trial, Sequence[Instance]] = {}
    if mined or not trials:
        plain, *others = cross_validate(cluster, labelled, folds, inputs, mined)
        trials = trials or [Trial(cloze, None, None, 0, *figures(plain))]
        for setting, found, answers in zip(settings, whole, others, strict=True):
            candidates[Trial(cloze, *setting, len(found), *figures(answers))] = found

    base = trials[cloze]
    allowed = [base, *(trial for trial in candidates if trial.accuracy >= base.accuracy)]
    best = max(allowed, key=lambda trial: (trial.rare_recall, trial.accuracy))
    model = train_linear(cluster, instances, inputs, candidates.get(best, ()))
    return model, [replace(trial, chosen=trial is best) for trial in [*trials, *candidates]]
