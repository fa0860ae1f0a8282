import io

import pytest

from tests.cluster.harness import until
from wsd_dask.cluster import progress
from wsd_dask.console import plain_console


@pytest.mark.parametrize(
    ("seconds_each", "lines"),
    [
        (0.1, []),
        (
            8,
            [
                "encode: 4 of 100 tasks done, about 6 min left.",
                "encode: 80 of 100 tasks done, about 80 s left.",
            ],
        ),
    ],
)
def test_a_long_stage_says_how_long_even_in_a_log(monkeypatch, capsys, seconds_each, lines):
    now = 0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    with progress.StageProgress("encode", workers=2) as stage:
        stage.expect(100)
        for _ in range(50):
            stage.submitted(2)
            now += seconds_each
            stage.task_done()
            stage.task_done()
    assert [line for line in capsys.readouterr().err.splitlines() if "left" in line] == lines


def test_on_a_terminal_the_bar_has_the_estimate(monkeypatch):
    terminal = plain_console(
        file=io.StringIO(), force_terminal=True, force_interactive=True, width=120
    )
    monkeypatch.setattr(progress, "stderr", terminal)
    monkeypatch.setattr(progress, "monotonic", iter([0, 60]).__next__)
    with progress.StageProgress("encode", workers=1) as stage:
        stage.submitted(11)
        stage.task_done()
        until(lambda: "about 10 min left" in terminal.file.getvalue(), seconds=20)
