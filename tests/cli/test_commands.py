import subprocess
import sys

import pytest

import wsd_dask
from tests.corpora import make_documents, write_jsonl


@pytest.fixture(scope="module")
def folder(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    wsd_dask.index(write_jsonl(folder / "in.jsonl", make_documents(30)), output=folder / "store")
    (folder / "empty.txt").write_text("... !")
    (folder / "broken.jsonl").write_text('{"text": "fine"}\n{"text": oops}\n')
    (folder / "chinese.txt").write_text("今天天气很好。我们去公园散步。", "utf-8")
    use = {"id": "1", "word": "bank", "text": "a bank", "start": 2, "end": 6, "sense": "money"}
    write_jsonl(folder / "uses.jsonl", [use])
    (folder / "mine").mkdir()
    (folder / "mine" / "thesis.tex").write_text("precious")
    return folder


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("index nowhere -o out", "nowhere"),
        ("index empty.txt -o out", "no words in"),
        ("index broken.jsonl -o out", "broken.jsonl, line 2"),
        ("index chinese.txt -o out", "--language zh"),
        ("index in.jsonl -o mine", "thesis.tex"),
        ("index in.jsonl -o out --window 0", "'window' cannot be"),
        ("index in.jsonl -o out --rows 900000", "over the limit"),
        ("info mine", "not a store"),
        ("info store bankk", "Did you mean 'bank'?"),
        ("discover store -o out", "Name the words"),
        ("discover store unicorn -o out", "does not occur"),
        ("discover store bank --senses 100 -o out", "too few for 100 senses"),
        ("pseudowords in.jsonl in.jsonl in.jsonl --pairs empty.txt -o out", "extra argument"),
        ("mine uses.jsonl uses.jsonl in.jsonl -o out.jsonl", "stands among the corpus"),
        ("tag mine in.jsonl -o out.jsonl", "holds no model"),
        ("tag mine in.jsonl -o in.jsonl", "is the input"),
    ],
)
def test_bad_input_gets_one_message(wsd, folder, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(folder)
    before = {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()}
    arguments = [tmp_path / part if part.startswith("out") else part for part in command.split()]
    assert message in wsd(*arguments, fails=True)
    assert {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()} == before
    assert not (tmp_path / "out" / "zarr.json").exists()


def test_a_failed_word_does_not_stop_the_others(folder, tmp_path):
    arguments = "discover", folder / "store", "unicorn", "bank", "-o", tmp_path
    done = subprocess.run(
        [sys.executable, "-m", "wsd_dask", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 3
    assert "No senses for 'unicorn'" in done.stderr
    assert "bank.1" in done.stdout


def test_files_from_a_shell_pattern_are_all_corpus(wsd, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"The bank lent money to {name}.")
    files = tmp_path / "a.txt", tmp_path / "b.txt"
    result = wsd("discover", *files, "bank", "-o", tmp_path / "out", "--model", "nb-local")
    assert result["words"]["bank"]["occurrences"] == 2


def test_help_lists_every_command_without_the_numerical_stack():
    command = [sys.executable, "-X", "importtime", "-m", "wsd_dask", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in wsd_dask.COMMANDS)
    assert "numpy" not in done.stderr


def test_a_misspelt_option_in_python_is_named():
    with pytest.raises(wsd_dask.WsdError, match="Did you mean 'window'"):
        wsd_dask.index("in", output="out", widow=5)


def test_a_script_needs_no_main_guard(folder, tmp_path):
    script = tmp_path / "script.py"
    call = f"wsd_dask.index({str(folder / 'in.jsonl')!r}, output='out', workers=1)"
    script.write_text(f"import wsd_dask\nprint({call}.documents)\n")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "30\n"
    assert "Dashboard: http://127.0.0.1:" in done.stderr


def test_the_demo(wsd, tmp_path):
    result = wsd("demo", "-o", tmp_path)
    assert list(result["words"]) == ["interest", "power", "right"]
    assert all(len(word["senses"]) > 1 for word in result["words"].values())
    assert (tmp_path / "senses" / "report.html").stat().st_size > 100_000


def test_output_is_utf8_whatever_the_locale(wsd, tmp_path, monkeypatch):
    key = tmp_path / "gold.key"
    key.write_text("行 行.1 hang2\n行 行.2 xing2\n", "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert list(wsd("score", key, key)["words"]) == ["行"]
