"""The ``wsd`` command: each subcommand is built from its options class and calls its verb."""

import dataclasses
import inspect
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_origin

import click

import wsd_dask
from wsd_dask.errors import WsdError
from wsd_dask.options.declare import choices_within, fields_in_order, options_of, types_within
from wsd_dask.options.marks import Mark, marked, with_path_names

PARTLY_FAILED = 3
INTERRUPTED = 130
# JSON escapes the other controls itself.
_UNPRINTABLE = re.compile(r"[\x7f-\x9f\ud800-\udfff]")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(wsd_dask.COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in wsd_dask.COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.ClickException as error:
            from wsd_dask.console import printable

            error.message = printable(error.message)  # type: ignore[misc]
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(wsd_dask.__version__, prog_name="wsd")
def main() -> None:
    """Word senses at corpus scale."""


def _command(name: str) -> click.Command:
    declared = options_of(name)
    details, hidden = declared.__pydantic_fields__, marked(declared, Mark.PYTHON_ONLY)
    fields = [field for field in fields_in_order(declared) if field.name not in hidden]
    arguments = [
        f"{field.name.upper()}: {details[field.name].description}"
        for field in fields
        if not field.kw_only
    ]
    parameters = [_parameter(field, details[field.name]) for field in fields]
    # Nothing would show where one list of paths ends, so beside another it is a folder or a glob.
    lists = [each for each in parameters if each.nargs == -1]
    for parameter in lists if len(lists) > 1 else []:
        if Path in types_within(details[parameter.name].annotation):
            parameter.nargs = 1
    as_json = click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object.")
    return click.Command(
        name,
        params=[*parameters, as_json],
        callback=lambda as_json, **given: _call(name, given, as_json),
        help="\n\n".join([inspect.getdoc(declared) or "", *arguments]),
    )


def _parameter(field: dataclasses.Field[Any], detail: Any) -> click.Parameter:
    """Click only collects strings. The options class converts and checks them."""
    types = list(types_within(detail.annotation))
    many = any(get_origin(part) is Sequence for part in types)
    required = detail.is_required() or Mark.OPTIONAL_IN_PYTHON in detail.metadata
    if not field.kw_only:
        return click.Argument([field.name], nargs=-1 if many else 1, required=required)
    flag = "--" + field.name.replace("_", "-")
    if detail.annotation is bool:
        switch = f"{flag}/--no-{flag[2:]}" if detail.default else flag
        return click.Option([switch], is_flag=True, default=detail.default, help=detail.description)
    if detail.annotation == bool | None:
        return click.Option([f"{flag}/--no-{flag[2:]}"], default=None, help=detail.description)
    choices = choices_within(detail.annotation)
    choices += ["N"] if (int in types or float in types) and str not in types else []
    choices += ["[yes|no]"] if bool in types else []
    bare: dict[str, Any] = {"is_flag": False, "flag_value": "yes"} if bool in types else {}
    default = detail.default if not required else None
    shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
    return click.Option(
        ["-o", flag] if field.name == "output" else [flag],
        multiple=many,
        **bare,
        required=required,
        metavar="|".join(dict.fromkeys(choices)) or "TEXT",
        help=detail.description + ("" if shown in (None, "") else f" Default: {shown}."),
    )


def _as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _call(name: str, given: dict[str, Any], as_json: bool) -> None:
    from wsd_dask.cli.process import take_over_process
    from wsd_dask.console import plain_console

    take_over_process()
    given = {key: value for key, value in given.items() if value not in (None, ())}
    given = {key: with_path_names(options_of(name), key, value) for key, value in given.items()}
    try:
        result = getattr(wsd_dask, name)(**given)
        # Printing may fail too: `pinyin` reads its input as its answers are taken.
        if as_json:
            click.echo(_as_json(result.to_dict()))
        else:
            plain_console().print(result)
    except BrokenPipeError:
        raise  # Click exits quietly when the reader of a pipe has gone.
    except (WsdError, OSError) as error:
        raise click.ClickException(str(error)) from None
    except KeyboardInterrupt:
        click.echo("Interrupted. Run the same command again to go on.", err=True)
        raise SystemExit(INTERRUPTED) from None
    if result.is_partial:
        raise SystemExit(PARTLY_FAILED)
