"""Users' text reaches the terminal as text, and options reach the verbs as they were meant."""

import dataclasses
import io
import json
import subprocess
import sys
from typing import Annotated

import pytest
from rich.table import Table

import wsd_dask
from tests.corpora import make_documents, write_jsonl
from wsd_dask import cli
from wsd_dask.console import plain_console
from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.options.declare import Location, about, options
from wsd_dask.options.marks import Mark

HOSTILE = "\x1b]0;title\x07\x9b2J"
SHOWN = "␛]0;title␇�2J"


def run(*arguments):
    command = [sys.executable, "-m", "wsd_dask", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert not {"\x1b", "\x07", "\x9b"} & {*done.stdout, *done.stderr}
    return done


def test_styles_pass_but_escape_codes_in_text_do_not():
    console = plain_console(file=io.StringIO(), force_terminal=True, color_system="standard")
    table = Table("\x1b[5m[red]", box=None, header_style="bold")
    console.print(table)
    assert "\x1b[1m␛[5m[red]" in console.file.getvalue()


@pytest.mark.skipif(sys.platform == "win32", reason="no such file names")
def test_escape_codes_in_results_errors_and_usage_messages(cluster, tmp_path):
    store = tmp_path / HOSTILE
    wsd_dask.index(write_jsonl(tmp_path / "in.jsonl", make_documents(5)), output=store)
    assert "␛" in run("info", store).stdout
    assert str(store) in json.loads(run("info", store, "--json").stdout).values()
    assert SHOWN in run("info", store / "absent").stderr
    assert SHOWN in run("run", "job.toml", HOSTILE).stderr


@options
class ToyOptions(ClusterOptions):
    _: dataclasses.KW_ONLY
    output: Annotated[Location | None, about("Where."), Mark.OPTIONAL_IN_PYTHON] = None
    encoder: Annotated[str | object, about("A name or an object.")] = "cloze"
    names: Annotated[bool, about("On unless turned off.")] = True
    no_lemmas: Annotated[bool, about("Off unless turned on.")] = False
    skip_bad: Annotated[bool | None, about("As before, unless given.")] = None


def test_options_as_the_command_line_offers_them(monkeypatch):
    monkeypatch.setattr(cli, "options_of", lambda name: ToyOptions)

    def parse(line):
        given = cli._command("toy").make_context("toy", line.split()).params
        del given["as_json"]
        return ToyOptions(**{name: v for name, v in given.items() if v is not None})

    assert parse("-o x") == ToyOptions(output="x")
    assert parse("--no-names --no-lemmas --no-skip-bad --encoder bert -o x") == ToyOptions(
        output="x", encoder="bert", names=False, no_lemmas=True, skip_bad=False
    )
    for line, message in [("", "Missing"), ("-o x --client y", "No such option")]:
        with pytest.raises(Exception, match=message):
            parse(line)
