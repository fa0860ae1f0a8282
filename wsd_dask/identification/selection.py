"""Choosing, by cross-validation, what the linear model takes from a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wsd_dask.formats.records import Instance
from wsd_dask.identification.linear import Linear
from wsd_dask.identification.mining import Miner
from wsd_dask.identification.training import FOLDS, NO_FOLD, LinearTrainer


@dataclass(frozen=True)
class CorpusUse:
    """One way to use the corpus, and how it did on held-out folds."""

    cloze: bool  # whether the encoder's vectors are used
    ngram: int | None
    ratio: float | None
    mined: int
    accuracy: float
    rare_recall: float
    chosen: bool = False


def train_with_corpus(
    trainer: LinearTrainer,
    instances: Sequence[Instance],
    miner: Miner,
    settings: Sequence[tuple[int, float]],
    seed: int,
) -> tuple[Linear, list[CorpusUse]]:
    """The encoder stays unless it lowers accuracy. Then, of the mining ``settings`` (N and ratio)
    that do not lower it either, the one with the best recall of rare senses stays.
    """
    has_fold = trainer.folds != NO_FOLD
    folds, gold = trainer.folds[has_fold], trainer.inputs.inventory.labels(instances)[1][has_fold]

    def figures(with_vectors: bool, mined_by_fold: Sequence[int] = ()) -> tuple[float, float]:
        right = trainer.cross_validate(with_vectors, mined_by_fold)[has_fold] == gold
        return float(right.mean()), float(right[gold > 0].sum() / max(1, (gold > 0).sum()))

    unmined = CorpusUse(False, None, None, 0, *figures(False))
    tried = [unmined]
    if trainer.inputs.encoder is not None:
        encoded = CorpusUse(True, None, None, 0, *figures(True))
        tried.append(encoded)
        unmined = encoded if encoded.accuracy >= unmined.accuracy else unmined

    # Each fold is mined with the other folds' patterns alone, and all in one pass over the corpus.
    # A setting's sets are those of the folds, and then the one from all the labels.
    subsets = [*(folds != fold for fold in range(FOLDS)), slice(None)]
    quotas = [miner.quota(*setting, rows) for setting in settings for rows in subsets]
    sets = [each.instances for each in miner.mine(trainer.cluster, quotas, seed)] if quotas else []
    trainer.add_mined(sets, unmined.cloze)
    final_set: dict[CorpusUse, int | None] = {unmined: None}
    for number, setting in enumerate(settings):
        *by_fold, whole = range(number * len(subsets), (number + 1) * len(subsets))
        use = CorpusUse(unmined.cloze, *setting, len(sets[whole]), *figures(unmined.cloze, by_fold))
        tried.append(use)
        if use.accuracy >= unmined.accuracy:
            final_set[use] = whole

    best = max(final_set, key=lambda use: (use.rare_recall, use.accuracy))
    model = trainer.fit(best.cloze, final_set[best])
    return model, [replace(use, chosen=use is best) for use in tried]
