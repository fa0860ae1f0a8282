"""What ``wsd score`` returns and prints."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from wsd_dask.evaluation.alignment import Alignment
from wsd_dask.evaluation.scoring import MeasureValues, Scores
from wsd_dask.report.result import Result
from wsd_dask.report.tables import Cell, Table, percent
from wsd_dask.report.terminal import stacked

_TITLES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "rare_recall": "Rare-sense recall",
    "one_to_one_accuracy": "One-to-one accuracy",
    "ari": "ARI",
    "v_measure": "V-measure",
    "paired_f": "Paired F",
    "b_cubed_precision": "B-cubed precision",
    "b_cubed_recall": "B-cubed recall",
    "b_cubed_f": "B-cubed F",
}
_NOT_SHOWN = {
    "clusters": ["one_to_one_accuracy"],
    "senses": ["b_cubed_precision", "b_cubed_recall"],
}
_SHOWN_WORDS, _SHOWN_CONFUSIONS, _SHOWN_COLUMNS = 20, 3, 6


@dataclass(frozen=True)
class ScoreResult(Result):
    """Figures are fractions. Those named ``macro``, and balanced accuracy, are means over words."""

    kind: str
    instances: int
    accuracy: float
    macro_accuracy: float
    balanced_accuracy: float
    rare_recall: float | None
    macro_rare_recall: float | None
    one_to_one_accuracy: float
    macro_one_to_one_accuracy: float
    ari: float
    macro_ari: float
    v_measure: float
    macro_v_measure: float
    paired_f: float
    macro_paired_f: float
    b_cubed_precision: float
    macro_b_cubed_precision: float
    b_cubed_recall: float
    macro_b_cubed_recall: float
    b_cubed_f: float
    macro_b_cubed_f: float
    intervals: dict[str, tuple[float, float]]
    baselines: dict[str, MeasureValues]
    words: dict[str, dict[str, Any]]
    missing: list[str]
    extra: list[str]
    unlabelled: list[str]
    doubled_gold: list[str]
    doubled_predicted: list[str]

    @classmethod
    def of(cls, rows: Alignment, scores: Scores) -> "ScoreResult":
        figures: dict[str, Any] = scores.overall | rows.problems
        return cls(
            kind="clusters" if rows.are_clusters else "senses",
            instances=len(rows.gold),
            intervals=scores.intervals,
            baselines=scores.baselines,
            words=scores.words,
            **figures,
        )

    def __rich__(self) -> RenderableType:
        heading = f"Instances: {self.instances:,}. Words: {len(self.words):,}. Figures in percent."
        if self.kind == "clusters":
            heading += "\nThe predictions are taken as clusters, and matched one to one to senses."
        parts: list[RenderableType] = [Text(heading), self._overall()]
        if len(self.words) > 1:
            parts.append(self._by_word())
        if len(self.words) <= _SHOWN_CONFUSIONS:
            parts += [_confusion(word, each["confusion"]) for word, each in self.words.items()]
        else:
            parts.append(Text("--word shows a word's confusion table; --json has every word."))
        return stacked(*parts)

    def _overall(self) -> Table:
        is_clusters = self.kind == "clusters"
        baselines = [name for name in self.baselines if is_clusters or name != "singletons"]
        rows = []
        for measure, title in _TITLES.items():
            if measure in _NOT_SHOWN[self.kind]:
                continue
            names = {measure: title, f"macro_{measure}": "  mean over words"}
            for name in list(names)[: 1 + (len(self.words) > 1)]:
                if hasattr(self, name):
                    interval = " to ".join(map(percent, self.intervals.get(name, ())))
                    others = (percent(self.baselines[baseline][name]) for baseline in baselines)
                    rows.append([names[name], percent(getattr(self, name)), interval, *others])
        return Table("Overall", ["", "Score", "95% interval", *map(str.title, baselines)], rows)

    def _by_word(self) -> Table:
        shown = {"majority": "Majority", "accuracy": "Accuracy", "balanced_accuracy": "Balanced"}
        if self.kind == "clusters":
            shown |= {"ari": "ARI", "v_measure": "V", "paired_f": "F", "b_cubed_f": "B³ F"}
        else:
            shown |= {"rare_recall": "Rare recall"}
        words, title = list(self.words.items()), "By word"
        if len(words) > _SHOWN_WORDS:
            words.sort(key=lambda entry: entry[1]["accuracy"])
            title += f": the worst {_SHOWN_WORDS}"
        rows = [
            [word, each["instances"], *(percent(each[name]) for name in shown)]
            for word, each in words[:_SHOWN_WORDS]
        ]
        return Table(title, ["Word", "Instances", *shown.values()], rows)


def _confusion(word: str, counts: dict[str, dict[str, int]]) -> Table:
    totals = sum(map(Counter, counts.values()), Counter[str]())
    columns = sorted(answer for answer, _ in totals.most_common(_SHOWN_COLUMNS))
    has_others = len(columns) < len(totals)
    rows: list[list[Cell]] = []
    for sense, row in counts.items():
        cells = [row.get(answer, 0) for answer in columns]
        rows.append([sense, *cells, *[sum(row.values()) - sum(cells)] * has_others])
    return Table(f"Predictions for {word}", ["Gold ↓", *columns, *["(others)"] * has_others], rows)
