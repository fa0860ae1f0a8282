"""Job files: reading one into validated steps."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Any

import wsd_dask
from wsd_dask.api.verb import validated
from wsd_dask.errors import WsdError, no_such
from wsd_dask.formats.decoding import read_text
from wsd_dask.options.cluster import ClusterOptions, ConnectionOptions
from wsd_dask.options.declare import listed, options_of, types_within
from wsd_dask.options.marks import Mark, marked, output_options, with_path_names
from wsd_dask.options.run import JobOptions
from wsd_dask.report.result import Result
from wsd_dask.store.locations import is_within, root_of

CLUSTER_OPTIONS = [field.name for field in fields(ClusterOptions) if field.name != "client"]

_COMMANDS = [name for name in wsd_dask.COMMANDS if name not in ("run", "scale")]
_TOP_LEVEL = ["step", "variables", "output", *CLUSTER_OPTIONS]
_VARIABLE = re.compile(r"\$\{([\w-]+)\}")


@dataclass(frozen=True)
class Step:
    number: int
    command: str
    settings: dict[str, Any]  # every option but the cluster's, with the defaults filled in

    def __str__(self) -> str:
        return f"step {self.number} ({self.command})"

    def call(self) -> Result:
        return getattr(wsd_dask, self.command)(**self.settings)

    @property
    def locations(self) -> dict[str, list[str]]:
        """The paths and URLs that each option names."""
        declared = options_of(self.command).__pydantic_fields__
        return {
            name: [str(each) for each in listed(value) if (name, each) != ("stop_words", "default")]
            for name, value in self.settings.items()
            if Path in types_within(declared[name].annotation)
        }

    @property
    def output_options(self) -> list[str]:
        return output_options(options_of(self.command))

    @property
    def inputs(self) -> list[str]:
        named = self.locations.items()
        return [each for name, paths in named if name not in self.output_options for each in paths]

    @property
    def outputs(self) -> list[str]:
        return [each for name in self.output_options for each in self.locations.get(name, ())]


@dataclass(frozen=True)
class Job:
    name: str
    output: str | None
    cluster: dict[str, Any]
    steps: list[Step]

    def cluster_with(
        self, options: ConnectionOptions, workers: int | None = None
    ) -> ClusterOptions:
        """The command line wins over the file, and its --workers also over the file's scheduler."""
        defaults = vars(ConnectionOptions()).items()
        given = {name: v for name, default in defaults if (v := getattr(options, name)) != default}
        client = options.client if isinstance(options, ClusterOptions) else None
        if workers or options.scheduler or client:
            given |= {"workers": workers, "scheduler": options.scheduler, "client": client}
        is_local = workers and not options.scheduler
        kept = {k: v for k, v in self.cluster.items() if not (is_local and k.startswith("tls_"))}
        return ClusterOptions(**kept | given)

    def maker_of(self, location: str, before: Step) -> Step | None:
        """The earlier step that writes this location, or something in or around it."""
        earlier = self.steps[: before.number - 1]
        made = ((step, output) for step in earlier for output in step.outputs)
        return next((s for s, o in made if overlap(location, o)), None)


def overlap(one: str, other: str) -> bool:
    """Whether two locations are the same, or one lies in the other."""
    one, other = root_of(one).url, root_of(other).url
    return is_within(one, other) or is_within(other, one)


def read_job(options: JobOptions) -> Job:
    text = read_text(options.job)
    try:
        return _job(Path(str(options.job)).stem, _parse(text), listed(options.set))
    except WsdError as error:
        raise WsdError(f"{options.job}: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    try:
        return _with_plain_names(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise WsdError(
            f"{error}. Text needs straight quotes, and a path with backslashes 'single' ones."
        ) from None


def _job(name: str, table: dict[str, Any], assignments: list[str]) -> Job:
    for key in table:
        _require_known(key, _TOP_LEVEL, "top-level key")
    steps, defaults = table.pop("step", None), table.pop("variables", {})
    if not (steps and isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise WsdError("There are no steps. Begin each with a line [[step]], in double brackets.")
    if not isinstance(defaults, dict):
        raise WsdError("Put the variables under a line [variables].")
    used = {_plain(each) for each in _VARIABLE.findall(repr((table, steps, defaults)))}
    variables = _variables(_with_plain_names(defaults), assignments, used)
    cluster = {key: _fill(value, variables) for key, value in table.items()}
    if not isinstance(output := cluster.pop("output", None), str | None):
        raise WsdError("'output' has to be a path in quotes.")
    validated(ClusterOptions, **cluster)
    job = Job(name, output, cluster, list(_steps(steps, variables)))
    _refuse_shared_outputs(job.steps)
    return job


def _variables(defaults: dict[str, Any], assignments: list[str], used: set[str]) -> dict[str, Any]:
    given: dict[str, list[str]] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise WsdError(f"--set {assignment} has no value. Write --set NAME=VALUE.")
        _require_known(_plain(name), sorted(used | defaults.keys()), "variable")
        given.setdefault(_plain(name), []).append(value)
    variables = {name: values if values[1:] else values[0] for name, values in given.items()}
    for name, value in defaults.items():
        if name not in given:
            variables[name] = _fill(value, variables)
    return variables


def _fill(value: Any, variables: Mapping[str, Any]) -> Any:
    """A string that is one variable alone takes its value as it is, even a list."""

    def look_up(match: re.Match[str]) -> Any:
        if _plain(match[1]) not in variables:
            raise WsdError(f"{match[0]} has no value. Give it one with --set {match[1]}=VALUE.")
        return variables[_plain(match[1])]

    def as_text(match: re.Match[str]) -> str:
        if isinstance(found := look_up(match), list):
            raise WsdError(f"{match[0]} is a list, so it cannot be a part of '{value}'.")
        return str(found)

    if isinstance(value, list):
        return [each for item in value for each in listed(_fill(item, variables))]
    if isinstance(value, date):  # TOML has dates, and the run's record in JSON has not
        return value.isoformat()
    if not isinstance(value, str):
        return value
    whole = _VARIABLE.fullmatch(value)
    return look_up(whole) if whole else _VARIABLE.sub(as_text, value)


def _steps(tables: list[dict[str, Any]], variables: Mapping[str, Any]) -> Iterator[Step]:
    for number, table in enumerate(tables, 1):
        try:
            given = {key: _fill(each, variables) for key, each in _with_plain_names(table).items()}
            if "command" not in given:
                raise WsdError('It needs a line such as command = "index".')
            command = _plain(str(given.pop("command")))
            _require_known(command, _COMMANDS, "command")
            if misplaced := [key for key in given if key in CLUSTER_OPTIONS]:
                raise WsdError(f"Steps share one cluster. Move '{misplaced[0]}' to the file's top.")
            settings = _settings(options_of(command), given)
        except WsdError as error:
            raise WsdError(f"step {number}: {error}") from None
        yield Step(number, command, {k: v for k, v in settings.items() if k not in CLUSTER_OPTIONS})


def _settings(declared: type[Any], given: dict[str, Any]) -> dict[str, Any]:
    hidden = marked(declared, Mark.PYTHON_ONLY)
    for name in given:
        _require_known(name, [f.name for f in fields(declared) if f.name not in hidden], "option")
    given = {name: with_path_names(declared, name, value) for name, value in given.items()}
    settings = vars(validated(declared, **given))
    for name in marked(declared, Mark.OPTIONAL_IN_PYTHON):
        if name not in given:
            raise WsdError(f"'{name}' is required.")
    return {name: value for name, value in settings.items() if name not in hidden}


def _refuse_shared_outputs(steps: list[Step]) -> None:
    writers: dict[str, Step] = {}
    for step in steps:
        for output in step.outputs:
            if (first := writers.setdefault(root_of(output).url, step)) is not step:
                raise WsdError(f"{first} and {step} both write {output}. Give each its own output.")


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _with_plain_names(table: Mapping[str, Any]) -> dict[str, Any]:
    spelled: dict[str, str] = {}
    for name in table:
        if (first := spelled.setdefault(_plain(name), name)) != name:
            raise WsdError(f"'{first}' and '{name}' are the same key. Keep one spelling.")
    return {plain: table[name] for plain, name in spelled.items()}


def _require_known(name: str, known: list[str], kind: str) -> None:
    if name not in known:
        raise WsdError(no_such(kind, name, known))
