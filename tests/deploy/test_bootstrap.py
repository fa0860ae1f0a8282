"""What `bootstrap.py` asks of pip."""

import sys

import pytest

import bootstrap


@pytest.mark.parametrize(
    ("line", "installs"),
    [
        ("demo", ["[demo]"]),
        ("demo --encoder cloze", ["[demo]"]),
        ("demo -o out --encoder=bert", ["[demo]", bootstrap.TORCH, "[transformers]"]),
        ("test -k encoder", [bootstrap.TORCH, "[test]"]),
    ],
)
def test_each_extra_is_installed_once_and_after_torch(monkeypatch, tmp_path, line, installs):
    asked = []

    def call(command, **_):
        if "pip" in command:
            asked.append(command[-1].removeprefix(str(bootstrap.ROOT)))
        return int(command[-1] == bootstrap.TORCH)  # as on a machine that has no such build

    monkeypatch.setattr(bootstrap, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(bootstrap, "PYTHON", tmp_path)
    monkeypatch.setattr(bootstrap.subprocess, "call", call)
    monkeypatch.setattr(sys, "argv", ["bootstrap.py", *line.split()])
    assert bootstrap.main() == bootstrap.main() == 0
    assert asked == installs
