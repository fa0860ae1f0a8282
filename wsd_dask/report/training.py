"""The result of ``wsd train``."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from rich.console import RenderableType

from wsd_dask.evaluation.scoring import score_answers
from wsd_dask.formats.records import Instance
from wsd_dask.identification.selection import CorpusUse
from wsd_dask.identification.training import FOLDS
from wsd_dask.report.result import ModelResult
from wsd_dask.report.tables import Table, percent
from wsd_dask.report.terminal import facts, stacked

_SHOWN_WORDS = 60
_MEASURES = {"accuracy": "Micro", "macro_accuracy": "Macro", "rare_recall": "Rare recall"}
_exact = partial(percent, digits=2)  # as the paper gives them


@dataclass(frozen=True)
class System:
    """Scores on the test set. A word's rare senses are all but its commonest there."""

    name: str
    mined: int
    accuracy: float
    macro_accuracy: float
    rare_recall: float | None
    words: dict[str, float]

    @classmethod
    def of(
        cls, name: str, test: Sequence[Instance], answers: Sequence[str | None], mined: int = 0
    ) -> "System":
        scores = score_answers(test, answers)
        words = {word: each["accuracy"] for word, each in scores.words.items()}
        figures: dict[str, Any] = {measure: scores.overall[measure] for measure in _MEASURES}
        return cls(name, mined, words=words, **figures)


@dataclass(frozen=True)
class Training(ModelResult):
    output: str | None
    language: str
    instances: int
    words: int
    trials: list[CorpusUse]
    systems: list[System]  # the saved one first, and the baseline last

    def __rich__(self) -> RenderableType:
        parts: list[RenderableType] = []
        if self.trials:
            columns = ["Vectors", "N-gram", "Ratio", "Mined", "Accuracy", "Rare recall", "Chosen"]
            title = f"Cross-validation in {FOLDS} folds, in percent"
            parts.append(Table(title, columns, [*map(_trial_cells, self.trials)]))
        if self.systems:
            rows = [
                [each.name, f"{each.mined:,}", *(_exact(getattr(each, m)) for m in _MEASURES)]
                for each in self.systems
            ]
            columns = ["System", "Mined", *_MEASURES.values()]
            parts.append(Table("Accuracy on the test set, in percent", columns, rows))
            parts.append(self._by_word())
        trained = f"{self.instances:,} instances of {self.words:,} words"
        summary = {
            "Model": f"{self.output} ({self.method}, {self.language})",
            "Trained on": trained,
        }
        return stacked(*parts, facts(summary))

    def _by_word(self) -> RenderableType:
        saved, title = self.systems[0].words, "Accuracy by word"
        words = list(saved)
        if len(words) > _SHOWN_WORDS:
            words = sorted(words, key=saved.__getitem__)[: _SHOWN_WORDS // 3]
            title += f": the worst {len(words)} (--json has all)"
        rows = [[word, *(_exact(each.words[word]) for each in self.systems)] for word in words]
        return Table(title, ["Word", *(each.name for each in self.systems)], rows)


def _trial_cells(trial: CorpusUse) -> list[str]:
    mining = (
        [str(trial.ngram), f"{trial.ratio:g}", f"{trial.mined:,}"] if trial.ngram else ["-"] * 3
    )
    figures = _exact(trial.accuracy), _exact(trial.rare_recall)
    return ["yes" if trial.cloze else "no", *mining, *figures, "yes" * trial.chosen]
