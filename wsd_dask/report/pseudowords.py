"""The results of `pairs` and `pseudowords`, and the study's files."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from wsd_dask.evaluation.running import Findings
from wsd_dask.evaluation.study import StudyRow
from wsd_dask.formats.output import OutputFolder, write_json
from wsd_dask.formats.tables import write_table
from wsd_dask.report.page import write_page
from wsd_dask.report.plots import Plot
from wsd_dask.report.result import Result
from wsd_dask.report.study import study_plots, study_tables
from wsd_dask.report.tables import Table
from wsd_dask.report.terminal import facts, stacked


@dataclass(frozen=True)
class Proposals(Result):
    """Pseudowords whose frequencies fit the shares that were asked for."""

    pseudowords: dict[str, list[int]]  # the frequency of each half

    def __rich__(self) -> RenderableType:
        rows = [
            (
                name,
                " / ".join(f"{n:,}" for n in counts),
                " / ".join(f"{n / sum(counts):.0%}" for n in counts),
            )
            for name, counts in self.pseudowords.items()
        ]
        note = "Only frequencies are matched. `wsd discover` shows if a half is ambiguous itself."
        return Table("Pseudowords", ["Halves", "Frequencies", "Shares"], rows, note)


@dataclass(frozen=True)
class Study(Findings, Result):
    """How well each model told the halves of each pseudoword apart."""

    output: str
    folder: OutputFolder = field(repr=False, compare=False)

    @property
    def is_partial(self) -> bool:
        return bool(self.failed)

    def plots(self) -> list[Plot]:
        return study_plots(self.results, self.summary)

    def __rich__(self) -> RenderableType:
        tables = study_tables(self.pseudowords, self.results, self.summary)
        return stacked(*tables, facts({"Report": f"{self.output}/study.html"}))


def write_study(study: Study, folder: Path) -> None:
    write_json(folder / "study.json", study.to_dict())
    write_table(folder / "study.csv", _flat_rows([*study.results, *study.summary]))
    tables = study_tables(study.pseudowords, study.results, study.summary)
    parts: list[str | Table] = [*study.problems, *study.plots(), *tables]
    write_page(folder / "study.html", "Pseudoword study", parts)


def _flat_rows(figures: list[StudyRow]) -> Iterator[dict[str, Any]]:
    swept = list(dict.fromkeys(name for each in figures for name in each.setting))
    halves = max(len(each.recalls) for each in figures)
    for each in figures:
        row = asdict(each)
        setting, recalls, deviations = (
            row.pop(name) for name in ("setting", "recalls", "recalls_sd")
        )
        row = {"model": each.model, **{name: setting.get(name) for name in swept}, **row}
        for half in range(halves):
            known = half < len(recalls)
            row[f"s{half + 1}"] = recalls[half] if known else None
            row[f"s{half + 1}_sd"] = deviations[half] if known else None
        yield row
