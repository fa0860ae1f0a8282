import json
import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest

from wsd_dask.errors import WsdError
from wsd_dask.formats.output import (
    is_own_output,
    output_file,
    own_outputs,
    replacing_folder,
    scratch_beside,
)


def result(name):
    return {"model.json": name, f"arrays-{name}.npz": name, "senses.csv": f"senses of {name}"}


def write(folder, name, command="discover"):
    with replacing_folder(folder, command) as output:
        (output.scratch / "store").write_text("corpus")
        for file, text in result(name).items():
            (output.draft / file).write_text(text)


def files(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*") if path.is_file()}


def names(folder):
    return sorted(os.listdir(folder))


def write_file(path, text):
    with output_file(path) as draft:
        draft.write_text(text)


def killed(code, *arguments):
    imports = "import os, sys; from wsd_dask.formats.output import *\n"
    done = subprocess.run([sys.executable, "-c", imports + code, *map(str, arguments)], check=False)
    assert done.returncode == 9


def test_one_backup_which_an_identical_run_leaves_alone(tmp_path):
    for word in ["a", "b", "c", "c"]:
        write(tmp_path / "out", word)
    assert names(tmp_path) == ["out", "out.~1~"]
    assert files(tmp_path / "out") == result("c")
    assert files(tmp_path / "out.~1~") == result("b")


def test_the_users_files_outlast_any_number_of_runs(tmp_path):
    write(out := tmp_path / "out", "a")
    (out / "senses.csv").write_text("my names")
    (out / "notes.txt").write_text("my notes")
    write(out, "b")
    assert files(tmp_path / "out.~1~") == result("a") | {"senses.csv": "my names"}
    write(out, "c", "refine")
    (tmp_path / "out.~1~" / "more.txt").write_text("in the backup")
    for word in "def":
        write(out, word)
    assert files(out) == result("f") | {"senses.csv.~1~": "my names", "notes.txt": "my notes"}
    assert files(tmp_path / "out.~1~") == result("b") | {"more.txt": "in the backup"}
    assert names(tmp_path) == ["out", "out.~1~", "out.~2~"]


def test_a_folder_of_the_first_version_keeps_its_store_and_names(tmp_path):
    (tmp_path / "out" / "store").mkdir(parents=True)
    for name, text in (result("a") | {".wsd-discover": "", "store/zarr.json": "{}"}).items():
        (tmp_path / "out" / name).write_text(text)
    write(tmp_path / "out", "b")
    assert files(tmp_path / "out.~1~") == result("a")
    assert files(tmp_path / "out") == result("b") | {"senses.csv.~1~": "senses of a"}
    assert (tmp_path / "out" / "store" / "zarr.json").exists()


@pytest.mark.parametrize("inside", [False, True])
def test_a_failure_at_any_rename_changes_nothing(tmp_path, monkeypatch, inside):
    write(out := tmp_path / "out", "a")
    write(out, "b")
    (out / "notes.txt").write_text("mine")
    monkeypatch.chdir(out if inside else tmp_path)
    rename = Path.rename
    for failing in count():
        calls = count()

        def fail_once(source, target, calls=calls, failing=failing):
            if next(calls) == failing:
                raise KeyboardInterrupt
            return rename(source, target)

        monkeypatch.setattr(Path, "rename", fail_once)
        try:
            write("." if inside else "out", "c")
            break
        except KeyboardInterrupt:
            assert files(out) == result("b") | {"notes.txt": "mine"}
            assert files(tmp_path / "out.~1~") == result("a")
    assert failing > 10
    assert files(out) == result("c") | {"notes.txt": "mine"}
    assert names(tmp_path) == ["out", "out.~1~"]


@pytest.mark.parametrize("renames", [1, 4, 11])
def test_the_next_job_puts_right_a_kill_between_renames(tmp_path, renames):
    write(out := tmp_path / "out", "a")
    code = """
import json, pathlib
rename, left = pathlib.Path.rename, iter(range(int(sys.argv[2]), -1, -1))
pathlib.Path.rename = lambda *pair: rename(*pair) if next(left) else os._exit(9)
with replacing_folder(sys.argv[1], "discover") as output:
    for name, text in json.loads(sys.argv[3]).items():
        (output.draft / name).write_text(text)
"""
    killed(code, out, renames, json.dumps(result("b")))
    assert not out.exists() or files(out) == result("a")
    write_file(tmp_path / "other.csv", "")
    assert files(out) == result("a")
    assert names(tmp_path) == ["other.csv", "out"]


def interrupt(folder, error=KeyboardInterrupt):
    with pytest.raises(error), replacing_folder(folder, "train") as output:  # noqa: PT012
        (output.scratch / "segment").write_text("done")
        (output.draft / "half").touch()
        raise error
    return output.scratch


def test_scratch_work_is_there_for_the_next_run_and_then_gone(tmp_path):
    interrupt(tmp_path / "out")
    assert not (tmp_path / "out").exists()
    with replacing_folder(tmp_path / "out", "train") as output:
        assert (names(output.scratch), names(output.draft)) == (["segment"], [])
    interrupt(tmp_path / "refused", WsdError)
    assert names(tmp_path) == ["out"]


def test_scratch_work_neither_piles_up_nor_stays_for_ever(tmp_path):
    left = [interrupt(tmp_path / f"out{number}") for number in range(6)]
    write_file(tmp_path / "tags.key", "")
    assert sum(scratch.exists() for scratch in left) == 3
    for scratch in filter(Path.exists, left):
        os.utime(scratch, (0, time.time() - 8 * 24 * 3600))
    write_file(tmp_path / "tags.key", "")
    assert names(tmp_path) == ["tags.key"]


def test_a_folder_that_cannot_be_moved_holds_its_own_backup(tmp_path, monkeypatch):
    (out := tmp_path / "volume").mkdir()
    monkeypatch.setattr(os.path, "ismount", lambda path: path == out)
    for word in "abc":
        write(out, word)
    assert names(tmp_path) == ["volume"]
    assert (files(out), files(out / "volume.~1~")) == (result("c"), result("b"))


def test_another_commands_folder_is_refused(tmp_path):
    write(tmp_path / "out", "a")
    with pytest.raises(WsdError, match="did not write"):
        write(tmp_path / "out", "b", "train")


@pytest.mark.parametrize(
    "hold",
    [output_file, lambda p: replacing_folder(p, "train"), lambda p: scratch_beside(p, "tag")],
)
def test_one_job_at_a_time(tmp_path, hold):
    with pytest.raises(WsdError, match="Another job"), hold(tmp_path / "x"), hold(tmp_path / "x"):
        pass
    assert names(tmp_path) == []


def test_backups_of_a_file_do_not_pile_up_but_an_edit_is_kept(tmp_path):
    path = tmp_path / ("长" * 70 + ".csv")
    for text in "abcc":
        write_file(path, text)
    assert files(tmp_path) == {path.name: "c", f"{path.name}.~1~": "b"}
    path.write_text("e")
    for text in "fgh":
        write_file(path, text)
    assert files(tmp_path) == {path.name: "h", f"{path.name}.~1~": "e", f"{path.name}.~2~": "g"}


def test_what_a_killed_job_left_is_swept_but_not_a_running_jobs(tmp_path):
    code = """
with scratch_beside(sys.argv[1], "tag") as scratch, output_file(sys.argv[1]) as draft:
    (scratch / "store").touch(), draft.touch(), os._exit(9)
"""
    with scratch_beside(tmp_path / "running.key", "tag") as scratch:
        killed(code, tmp_path / "killed.key")
        assert len(names(tmp_path)) == 3
        write_file(tmp_path / "next.key", "")
        assert scratch.exists()
    assert names(tmp_path) == ["next.key"]


def test_own_outputs_and_their_backups_are_known_by_any_path(tmp_path):
    (tmp_path / "c").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "c")
    with own_outputs(tmp_path / "link" / "tags.key", None):
        assert is_own_output(tmp_path / "c" / "tags.key")
        assert is_own_output(tmp_path / "c" / "tags.key.~2~")
        assert not is_own_output(tmp_path / "tags.key")
    assert not is_own_output(tmp_path / "c" / "tags.key")
