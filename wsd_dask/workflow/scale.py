"""``wsd scale``"""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from wsd_dask.api.verb import verb
from wsd_dask.cluster import leased
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.formats.output import replacing_folder, write_json
from wsd_dask.formats.tables import write_table
from wsd_dask.options.declare import listed
from wsd_dask.options.scale import ScaleOptions
from wsd_dask.report.page import write_page
from wsd_dask.report.plots import Plot, line_chart
from wsd_dask.report.result import Result
from wsd_dask.report.tables import Cell, Table
from wsd_dask.report.terminal import facts
from wsd_dask.workflow.agreement import differences, with_checksum
from wsd_dask.workflow.job import Job, Step, read_job
from wsd_dask.workflow.rehearsal import CORPUS_OPTIONS, rehearsal
from wsd_dask.workflow.run import check_inputs, naming, perform

TOTAL, WHOLE_JOB = "total", "whole job"
_STAGES_PLOTTED = 5

Seconds = dict[tuple[str, str], float]  # by step and stage


@dataclass(frozen=True)
class _Series:
    """The runs with one number of workers."""

    workers: int
    cores: int
    seconds: Sequence[Seconds]
    results: Sequence[list[Any]]  # for each run and step, the warm-up included


@dataclass(frozen=True)
class Timing:
    """Speed-up and efficiency are against the fewest workers; in a weak study, for equal work."""

    step: str
    stage: str
    workers: int
    seconds: float  # the median of the repeats
    fastest: float
    slowest: float
    speedup: float
    efficiency: float


@dataclass(frozen=True)
class Scaling(Result):
    output: str
    kind: str  # strong or weak
    workers: list[int]
    repeats: int
    cores: int
    timings: list[Timing]
    agree: bool
    differences: list[str]
    warnings: list[str]

    @property
    def is_partial(self) -> bool:
        return not self.agree

    def table(self) -> Table:
        rows: list[list[Cell]] = []
        for t in self.timings:
            label = t.step if t.stage == TOTAL else f"· {t.stage}"
            figures = t.workers, t.seconds, f"{t.speedup:.2f}×", f"{t.efficiency:.0%}"
            rows.append([label * (t.workers == self.workers[0]), *figures])
        columns = ["Step and stage", "Workers", "Seconds", "Speed-up", "Efficiency"]
        note = f"Medians of {self.repeats} after a warm-up, on {self.cores} cores."
        return Table(f"{self.kind.title()} scaling", columns, rows, note)

    def plot(self) -> Plot:
        """The whole job, and its longest stages."""
        first = [t for t in self.timings if t.workers == self.workers[0] and t.stage != TOTAL]
        longest = sorted(first, key=lambda t: -t.seconds)[:_STAGES_PLOTTED]
        names = {(WHOLE_JOB, TOTAL): WHOLE_JOB}
        names |= {(t.step, t.stage): f"{t.step}: {t.stage}" for t in longest}
        series = {
            name: [(t.workers, t.speedup) for t in self.timings if (t.step, t.stage) == key]
            for key, name in names.items()
        }
        ideal = "ideal", [(count, count / self.workers[0]) for count in self.workers]
        title = f"{self.kind.title()} scaling"
        return line_chart(
            series, title=title, x_label="Workers", y_label="Speed-up", reference=ideal
        )

    def remarks(self) -> list[str]:
        among = "runs" if self.kind == "strong" else "runs with the same number of workers"
        return [*self.warnings, *(self.differences or [f"All {among} gave the same results."])]

    def __rich__(self) -> RenderableType:
        report = facts({"Report": f"{self.output}/scaling.html"})
        return Group(self.table(), *map(Text, self.remarks()), report)


@verb(ScaleOptions)
def scale(options: ScaleOptions) -> Scaling:
    job, counts = read_job(options), sorted(set(listed(options.workers)))
    _check(job, counts, options)
    with replacing_folder(options.output, "scale") as output:
        scratch = output.draft / "scratch"  # in the draft, since no later study can use it
        # The largest first, so that a scheduler with too few workers shows at once.
        series = [_measure(job, options, count, scratch) for count in reversed(counts)][::-1]
        shutil.rmtree(scratch, ignore_errors=True)
        found, cores = _disagreements(job, series, options.weak), series[-1].cores
        study = Scaling(
            output=str(output.path),
            kind="weak" if options.weak else "strong",
            workers=counts,
            repeats=options.repeats,
            cores=cores,
            timings=list(_timings(series, options.weak)),
            agree=not found,
            differences=found,
            warnings=_crowding(counts, cores),
        )
        _write(study, output.draft)
    return study


def _check(job: Job, counts: list[int], options: ScaleOptions) -> None:
    if not counts:
        raise WsdError("--workers needs at least one count, such as 1,2,4.")
    check_inputs(job)
    corpora = (step.locations.get(name) for step in job.steps for name in CORPUS_OPTIONS)
    if options.weak and not any(corpora):
        raise WsdError(f"--weak needs a step that reads a corpus, and {options.job} has none.")
    if options.weak and any(step.settings.get("drop_duplicates") for step in job.steps):
        raise WsdError("--weak repeats the corpus, so the job cannot drop duplicates.")


def _measure(job: Job, options: ScaleOptions, workers: int, scratch: Path) -> _Series:
    place = job.cluster_with(options)
    with leased(replace(place, workers=None if place.scheduler else workers)) as lease:
        cluster = lease.cluster(small=False)
        if (found := len(cluster.addresses)) < workers:
            raise WsdError(f"The study needs {workers} workers, and the scheduler has {found}.")
        cluster.team = cluster.addresses[:workers] if found > workers else None
        runs = []
        for repeat in range(options.repeats + 1):
            announce(f"Workers: {workers}, {f'run {repeat}' if repeat else 'warm-up'}.")
            steps = rehearsal(job, scratch, workers if options.weak else 1)
            runs.append(_time(steps, lease.timings))
        seconds, results = zip(*runs, strict=True)
        return _Series(workers, cluster.cores, seconds[1:], results)


def _time(steps: list[Step], timings: dict[str, float]) -> tuple[Seconds, list[Any]]:
    seconds, results = Seconds(), []
    for step in steps:
        with naming(step):
            done = perform(step, timings)
        stages = {TOTAL: done.seconds} | done.stages
        seconds |= {(f"{step.number} {step.command}", name): s for name, s in stages.items()}
        results.append(with_checksum(step, done.result))
    seconds[WHOLE_JOB, TOTAL] = sum(s for (_, stage), s in seconds.items() if stage == TOTAL)
    return seconds, results


def _disagreements(job: Job, series: list[_Series], weak: bool) -> list[str]:
    """The first difference in each step. In a weak study, each count has a corpus of its own."""
    found: dict[int, str] = {}
    for each in series:
        expected = (each if weak else series[0]).results[0]
        for results in each.results:
            for step, one, other in zip(job.steps, expected, results, strict=True):
                if difference := next(differences(one, other), None):
                    message = f"Results differ in {step}, at {each.workers} workers: {difference}."
                    found.setdefault(step.number, message)
    return list(found.values())


def _timings(series: list[_Series], weak: bool) -> Iterator[Timing]:
    for key in series[0].seconds[0]:
        if not all(key in run for each in series for run in each.seconds):
            continue
        base = median(run[key] for run in series[0].seconds)
        for each in series:
            times, growth = [run[key] for run in each.seconds], each.workers / series[0].workers
            speedup = base / median(times) * (growth if weak else 1)
            spread = median(times), min(times), max(times)
            yield Timing(*key, each.workers, *spread, speedup, speedup / growth)


def _crowding(counts: list[int], cores: int) -> list[str]:
    if crowded := ", ".join(str(count) for count in counts if count > cores):
        return [f"More workers ({crowded}) than cores ({cores}): expect no gain from the surplus."]
    return []


def _write(study: Scaling, folder: Path) -> None:
    write_json(folder / "scaling.json", study.to_dict())
    write_table(folder / "scaling.csv", map(asdict, study.timings), keep_earlier=False)
    (folder / "scaling.svg").write_text(plot := study.plot(), "utf-8")
    write_page(folder / "scaling.html", "Scaling study", [*study.remarks(), plot, study.table()])
