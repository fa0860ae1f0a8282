"""``wsd score``: predictions against gold labels."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from wsd_dask.api.verb import verb
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.alignment import PROBLEMS, align
from wsd_dask.evaluation.scoring import Figures, score_labels
from wsd_dask.formats.labelled.keys import Label
from wsd_dask.formats.tags import read_tags
from wsd_dask.language.spelling import normalize
from wsd_dask.options.declare import listed
from wsd_dask.options.score import ScoreOptions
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
    intervals: dict[str, tuple[float, float]]
    baselines: dict[str, Figures]
    words: dict[str, dict[str, Any]]
    missing: list[str]
    extra: list[str]
    unlabelled: list[str]
    doubled_gold: list[str]
    doubled_predicted: list[str]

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
            if is_clusters and measure == "one_to_one_accuracy":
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
            shown |= {"ari": "ARI", "v_measure": "V", "paired_f": "F"}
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


@verb(ScoreOptions)
def score(options: ScoreOptions) -> ScoreResult:
    gold = read_tags([options.gold], encoding=options.encoding)
    predicted = read_tags([options.predicted], encoding=options.encoding)
    for labels, location in ((gold, options.gold), (predicted, options.predicted)):
        if not any(label.sense for label in labels):
            raise WsdError(f"{location} has no senses to compare. Name a file that has.")
    if options.word:
        gold, predicted = _of_words(listed(options.word), gold, predicted)
    rows = align(gold, predicted)
    if len(rows.problems["missing"]) == len(rows.gold):
        raise WsdError(
            f"No labelled id of {options.gold}, such as {gold[0].id}, has a prediction in "
            f"{options.predicted}. Tag that same file, or give both files an id column."
        )
    for problem, ids in rows.problems.items():
        if ids:
            shown = ", ".join(ids[:3]) + (", …" if len(ids) > 3 else "")
            announce(f"Ids that {PROBLEMS[problem]}: {len(ids):,} ({shown})")
    is_clusters = rows.is_clustering if options.kind == "auto" else options.kind == "clusters"
    scores = score_labels(
        rows.words,
        rows.gold,
        rows.predicted,
        clusters=is_clusters,
        resamples=options.resamples,
        seed=options.seed,
        spread=partial(_on_cluster, options) if options.workers or options.scheduler else map,
    )
    fields: dict[str, Any] = scores.overall | rows.problems
    return ScoreResult(
        kind="clusters" if is_clusters else "senses",
        instances=len(rows.gold),
        intervals=scores.intervals,
        baselines=scores.baselines,
        words=scores.words,
        **fields,
    )


def _of_words(
    words: list[str], gold: list[Label], predicted: list[Label]
) -> tuple[list[Label], list[Label]]:
    known = {normalize(label.word) for label in gold}
    for word in words:
        if normalize(word) not in known:
            raise WsdError(f"The gold has no word '{word}'. Its words include '{gold[0].word}'.")
    wanted = set(map(normalize, words))
    gold = [label for label in gold if normalize(label.word) in wanted]
    others = known - wanted
    return gold, [label for label in predicted if normalize(label.word) not in others]


def _on_cluster(options: ScoreOptions, task: Callable[..., Any], items: list[Any]) -> Iterator[Any]:
    from wsd_dask.cluster import connect

    with connect(options) as cluster, cluster.stage("resample"):
        yield from cluster.gather(cluster.map(task, items))
