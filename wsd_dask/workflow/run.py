"""``wsd run``"""

import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from wsd_dask.api.verb import verb
from wsd_dask.cluster import leased
from wsd_dask.console import announce, plain_console, stderr
from wsd_dask.errors import WsdError
from wsd_dask.formats.output import output_folder, write_json
from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.run import RunOptions
from wsd_dask.report.result import Result
from wsd_dask.report.terminal import facts
from wsd_dask.workflow.job import Job, Step, read_job
from wsd_dask.workflow.resume import Receipt, describe_input, describe_inputs

RECORD, PERFORMANCE = "run.json", "performance.html"
_PACKAGES = ("wsd-dask", "dask", "distributed", "numpy", "scipy", "numba", "pyarrow", "zarr")


@dataclass(frozen=True)
class StepResult:
    """For a step that was skipped, these are the figures of the run that did it."""

    command: str
    skipped: bool
    partial: bool
    seconds: float
    stages: dict[str, float]  # seconds
    result: dict[str, Any]  # what the command prints with --json
    printed: str  # and what it prints without


@dataclass(frozen=True)
class Run(Result):
    output: str
    steps: list[StepResult]

    @property
    def is_partial(self) -> bool:
        return any(step.partial for step in self.steps)

    def __rich__(self) -> RenderableType:
        parts: list[RenderableType] = []
        for number, step in enumerate(self.steps, 1):
            state = "done earlier" if step.skipped else f"{step.seconds:.1f} s"
            title = f"Step {number}: {step.command} ({state}{', partly failed' * step.partial})"
            parts += [Rule(Text(title, style="bold"), align="left"), Text(step.printed)]
        return Group(*parts, facts({"Record": str(Path(self.output, RECORD))}))


@verb(RunOptions)
def run(options: RunOptions) -> Run:
    job = read_job(options)
    check_inputs(job)
    cluster = job.cluster_with(options, options.workers)
    with (
        output_folder(options.output or job.output or Path("runs", job.name), "run") as folder,
        _recording(folder / RECORD, options, cluster) as entries,
        leased(cluster, report=folder / PERFORMANCE) as lease,
    ):
        results = []
        for step in job.steps:
            with naming(step):
                inputs = describe_inputs(step)
                entries.append(
                    {"command": step.command, "settings": step.settings, "inputs": inputs}
                )
                results.append(_resume(step, Receipt.of(step, inputs, folder), lease.timings))
                entries[-1] |= asdict(results[-1])
    return Run(str(folder), results)


def check_inputs(job: Job) -> None:
    """A mistyped path in the last step should not show only after the others have run."""
    for step in job.steps:
        with naming(step):
            for location in step.inputs:
                if not job.maker_of(location, step):
                    describe_input(location)


def perform(step: Step, timings: dict[str, float]) -> StepResult:
    timings.clear()
    started = time.perf_counter()
    result = step.call()
    seconds = time.perf_counter() - started
    console = plain_console(width=stderr.width, color_system=None, force_jupyter=False)
    with console.capture() as printed:
        console.print(result)
    outcome = result.is_partial, seconds, dict(timings), result.to_dict(), printed.get()
    return StepResult(step.command, False, *outcome)


@contextmanager
def naming(step: Step) -> Iterator[None]:
    try:
        yield
    except WsdError as error:
        raise WsdError(f"In {step}: {error}") from error


def _resume(step: Step, receipt: Receipt, timings: dict[str, float]) -> StepResult:
    if earlier := receipt.outcome():
        announce(f"Skipping {step}: it is done, and its settings and inputs are the same.")
        return replace(StepResult(**earlier), skipped=True)
    announce(f"Running {step}.")
    result = perform(step, timings)
    receipt.save(asdict(result))
    return result


@contextmanager
def _recording(path: Path, options: RunOptions, cluster: ClusterOptions) -> Iterator[list[Any]]:
    """Yields the list of steps to fill. A record that says "running" may be of a killed job."""
    record: dict[str, Any] = {
        "job": str(options.job),
        "set": options.set,
        "directory": str(Path.cwd()),
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "status": "running",
        "versions": {"python": platform.python_version(), **{n: version(n) for n in _PACKAGES}},
        "cluster": {name: str(value) for name, value in vars(cluster).items() if value},
        "steps": [],
    }
    write_json(path, record)
    try:
        yield record["steps"]
        record["status"] = "done"
    except BaseException as error:
        record |= {"status": "stopped", "error": str(error) or type(error).__name__}
        raise
    finally:
        write_json(path, record)
