import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from wsd_dask.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, *languages):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    return "".join(code for language, code in blocks if language in languages)


@pytest.mark.parametrize(
    ("page", "language", "runner"),
    [("tutorial.md", "sh", ["bash", "-ec"]), ("python.md", "python", [sys.executable, "-c"])],
)
def test_the_examples_run(tmp_path, page, language, runner):
    script = examples(ROOT / "docs" / page, language)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [*runner, script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "power.1" in done.stdout


def test_every_other_command_in_the_manual_has_real_options():
    scripts = "".join(examples(page, "sh", "bash", "") for page in PAGES).replace("\\\n", " ")
    lines = re.findall(r"^wsd ([a-z][^|<>\n]*)", scripts, re.M)
    assert len(lines) > 20
    for line in lines:
        name, *arguments = shlex.split(line, comments=True)
        main.get_command(click.Context(main), name).make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
