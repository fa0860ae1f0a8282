"""The pseudoword study as Tables 1 to 4 of the discrimination paper, with plots."""

from collections.abc import Mapping, Sequence
from typing import Any

from wsd_dask.evaluation.pseudowords import Pseudoword
from wsd_dask.evaluation.study import TIMED_OCCURRENCES, StudyRow
from wsd_dask.report.plots import Plot, bar_chart, line_chart
from wsd_dask.report.tables import Cell, Table, percent


def study_tables(
    pseudowords: Sequence[Pseudoword], results: Sequence[StudyRow], summary: Sequence[StudyRow]
) -> list[Table]:
    tables = _frequencies(pseudowords), _informants(results, summary), _accuracies(results, summary)
    return [table for table in (*tables, _trade_off(summary)) if table.rows]


def study_plots(results: Sequence[StudyRow], summary: Sequence[StudyRow]) -> list[Plot]:
    swept = list(dict.fromkeys(name for row in summary for name in row.setting))
    if swept:
        measures = ("accuracy", "balanced_accuracy")
        return [_sweep(summary, name, measure) for name in swept for measure in measures]
    names = list(dict.fromkeys(row.pseudoword for row in results))
    majority = {row.pseudoword: 100 * row.majority for row in results}
    series: dict[str, list[float]] = {}
    errors: dict[str, list[float]] = {}
    for row in results:
        series.setdefault(row.model, []).append(100 * row.accuracy)
        errors.setdefault(row.model, []).append(100 * row.accuracy_sd)
    series["majority"] = [majority[name] for name in names]
    overall = {
        "accuracy": [100 * row.accuracy for row in summary],
        "balanced accuracy": [100 * row.balanced_accuracy for row in summary],
        "majority": [100 * row.majority for row in summary],
    }
    models = [row.model for row in summary]
    return [
        bar_chart(models, overall, title="Mean over pseudowords", y_label="%"),
        bar_chart(names, series, title="Accuracy by pseudoword", y_label="%", errors=errors),
    ]


def _sweep(summary: Sequence[StudyRow], option: str, measure: str) -> Plot:
    series: dict[str, list[tuple[Any, float]]] = {}
    errors: dict[str, list[float]] = {}
    rows = [row for row in summary if option in row.setting]
    # Zero stands for "no SVD", so it does not belong at the low end of a numeric axis.
    numeric = option != "svd" and all(type(row.setting[option]) in (int, float) for row in rows)
    for row in rows:
        label = _label(row.model, {k: v for k, v in row.setting.items() if k != option})
        x = row.setting[option] if numeric else _value(option, row.setting[option])
        series.setdefault(label, []).append((x, 100 * getattr(row, measure)))
        errors.setdefault(label, []).append(100 * getattr(row, f"{measure}_sd"))
    majority = [(x, 100 * rows[0].majority) for x, _ in next(iter(series.values()))]
    return line_chart(
        series,
        title=f"{measure.replace('_', ' ').capitalize()} by {option.replace('_', ' ')}",
        x_label=option.replace("_", " "),
        y_label="%",
        errors=errors,
        reference=("majority", majority) if measure == "accuracy" else None,
    )


def _frequencies(pseudowords: Sequence[Pseudoword]) -> Table:
    rows: list[list[Cell]] = []
    for each in pseudowords:
        halves = zip(each.halves, each.train, each.test, strict=True)
        for number, (half, train, test) in enumerate(halves):
            share = f"{train / sum(each.train):.0%}"
            rows.append([each.name * (number == 0), half, share, train, test])
        rows.append(["", "total", "", sum(each.train), sum(each.test)])
    return Table("Table 1. Frequencies", ["Pseudoword", "Sense", "Share", "Training", "Test"], rows)


def _informants(results: Sequence[StudyRow], summary: Sequence[StudyRow]) -> Table:
    rows: list[list[Cell]] = [
        [
            row.pseudoword,
            _label(row.model, row.setting),
            round(row.occurrences),
            round(row.informants or 0),
            round(row.parameters),
        ]
        for row in _with_averages(results, summary)
        if row.model == "nb-local"
    ]
    columns = ["Pseudoword", "Model", "Occurrences (I)", "Informants (J)", "Parameters"]
    return Table("Table 2. Informants of local naive Bayes", columns, rows)


def _accuracies(results: Sequence[StudyRow], summary: Sequence[StudyRow]) -> Table:
    is_sweep = any(row.setting for row in summary)
    halves = 0 if is_sweep else max(len(row.recalls) for row in results)
    rows: list[list[Cell]] = []
    for row in _with_averages(results, summary):
        label = _label(row.model, row.setting) + _mark(row)
        if row.pseudoword == results[0].pseudoword:
            rows.append([label, *[""] * (halves + 3)])
        recalls = [percent(*pair) for pair in zip(row.recalls, row.recalls_sd, strict=True)]
        rows.append(
            [
                label if is_sweep else f"\u00a0\u00a0{row.pseudoword}",
                *recalls,
                *[""] * (halves - len(recalls)),
                percent(row.paper_accuracy, row.paper_accuracy_sd),
                percent(row.paper_balanced_accuracy),
                percent(row.majority),
            ]
        )
    senses = [f"S{number + 1}" for number in range(halves)]
    columns = ["Model", *senses, "Accuracy", "Balanced", "Majority"]
    note = "Percent, mean ± deviation over runs. The largest cluster stands for the commonest word."
    return Table("Table 3. Discrimination results", columns, rows, note + _mark_note(summary))


def _trade_off(summary: Sequence[StudyRow]) -> Table:
    rows: list[list[Cell]] = [
        [
            _label(row.model, row.setting) + _mark(row),
            percent(row.accuracy, row.accuracy_sd),
            percent(row.balanced_accuracy),
            percent(row.majority),
            f"{row.cpu_seconds:.3f}",
            round(row.parameters),
            round(row.iterations),
        ]
        for row in summary
    ]
    columns = ["Model", "Accuracy", "Balanced", "Majority", "CPU s", "Parameters", "Iterations"]
    note = (
        "Clusters are mapped to words one to one, as fits the training data best. CPU time is for "
        f"one run on {TIMED_OCCURRENCES:,} occurrences."
    )
    return Table("Table 4. Accuracy and cost", columns, rows, note + _mark_note(summary))


def _with_averages(results: Sequence[StudyRow], summary: Sequence[StudyRow]) -> list[StudyRow]:
    """In a sweep, the averages alone: the rest is in the JSON and the CSV."""
    if any(row.setting for row in summary):
        return list(summary)
    return [row for mean in summary for row in [*results, mean] if row.model == mean.model]


def _label(model: str, setting: Mapping[str, Any]) -> str:
    return " ".join([model, *(f"{name}={_value(name, value)}" for name, value in setting.items())])


def _value(option: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if (option, value) == ("svd", 0) else str(value)


def _mark(row: StudyRow) -> str:
    return "*" * ("commonest" in row.mapping)


def _mark_note(summary: Sequence[StudyRow]) -> str:
    return " * More clusters than words: each stands for its commonest." * any(map(_mark, summary))
