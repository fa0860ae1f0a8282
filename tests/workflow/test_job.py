import ntpath
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

import wsd_dask
from wsd_dask import WsdError
from wsd_dask.options.cluster import ConnectionOptions
from wsd_dask.options.run import JobOptions
from wsd_dask.workflow.job import read_job

INDEX = '[[step]]\ncommand = "index"\nsources = "corpus"\noutput = "store"\n'
READY_JOBS = sorted((Path(__file__).parents[2] / "jobs").glob("*.toml"))


def read(text, *assignments, encoding="utf-8"):
    Path("job.toml").write_bytes(text.encode(encoding))
    return read_job(JobOptions("job.toml", set=assignments))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_job_as_people_type_and_save_it(encoding):
    clean = read(INDEX + 'stop_words = "arrêts.txt"\nskip_bad = true')
    typed = '[[Step]]\r\nCommand = "Index"\r\nSOURCES = ["corpus"]\r\nOutput = "store"\r\n'
    typed += 'Stop-Words = "arrêts.txt"\r\nskip-bad = "yes"\r\n'
    assert read(typed, encoding=encoding) == clean


def test_variables():
    text = """
        [variables]
        folder = "here"
        store = "${folder}/store"
        words = ["bank", "fish"]
        senses = 3

        [[step]]
        command = "discover"
        corpus = "${store}"
        words = ["${words}", "$5"]
        senses = "${senses}"
        output = "${folder}/${senses}"
    """

    def settings(*assignments):
        found = read(text, *assignments).steps[0].settings
        return [found[name] for name in ("corpus", "words", "senses", "output")]

    assert settings() == [["here/store"], ["bank", "fish", "$5"], [3], "here/3"]
    given = "folder=a=${b}", "words=loan", "words=mud", "Senses=2"
    assert settings(*given) == [["a=${b}/store"], ["loan", "mud", "$5"], [2], "a=${b}/2"]


@pytest.mark.parametrize(
    ("text", "assignments", "message"),
    [
        (INDEX + INDEX + "windwo = 3", [], "step 2: There is no option 'windwo'.*'window'"),
        (INDEX + "window = 0", [], "step 1: 'window' cannot be 0"),
        (INDEX + "workers = 2", [], "Move 'workers' to the file's top"),
        (INDEX + "Output = 'other'", [], "'output' and 'Output' are the same key"),
        (INDEX + INDEX, [], "step 1 .index. and step 2 .index. both write store"),
        (INDEX.replace("index", "indx"), [], "no command 'indx'. Did you mean 'index'"),
        (INDEX.replace("index", "run"), [], "no command 'run'"),
        (INDEX.replace("[[step]]", "[step]"), [], "in double brackets"),
        (INDEX.replace('"store"', r'"C:\store"'), [], "line 4.*backslashes"),
        ("[[step]]\nsources = 'corpus'", [], "needs a line such as"),
        ("worker = 2\n" + INDEX, [], "no top-level key 'worker'. Did you mean 'workers'"),
        ("workers = 'two'\n" + INDEX, [], "'workers' cannot be 'two'"),
        ("", [], "no steps"),
        (INDEX.replace("corpus", "${text}"), [], "--set text=VALUE"),
        (INDEX.replace("corpus", "${text}"), ["txet=a"], "no variable 'txet'"),
        (INDEX.replace("corpus", "${text}"), ["text"], "NAME=VALUE"),
        (INDEX.replace("corpus", "a/${text}"), ["text=a", "text=b"], "is a list"),
        (INDEX + "[[step]]\ncommand = 'info'\nstore = 'stroe'", [], "step 2 .info.*stroe"),
    ],
)
def test_a_fault_is_named_before_any_work(text, assignments, message, folder):
    Path("job.toml").write_text(text)
    with pytest.raises(WsdError, match=message):
        wsd_dask.run("job.toml", set=assignments)
    assert {path.name for path in folder.iterdir()} == {"corpus", "job.toml"}


def test_the_command_line_wins_over_the_file():
    job = read("scheduler = 'far.json'\ntls-cert = 'a.pem'\nmemory-limit = '1GB'\n" + INDEX)
    assert job.cluster_with(ConnectionOptions()).scheduler == "far.json"
    assert job.cluster_with(ConnectionOptions(scheduler="near.json")).scheduler == "near.json"
    local = job.cluster_with(ConnectionOptions(), workers=2)
    assert (local.workers, local.scheduler, local.tls_cert) == (2, None, None)
    assert local.memory_limit == "1GB"


@pytest.mark.parametrize("path", READY_JOBS, ids=lambda path: path.name)
def test_ready_jobs_are_valid_with_the_variables_of_their_examples(path):
    words = path.read_text("utf-8").split()
    given = [words[at + 1] for at, word in enumerate(words) if word == "--set"]
    assert read_job(JobOptions(path, set=given)).steps


def test_a_choice_may_be_in_any_letter_case_but_a_word_keeps_its_own(tmp_path):
    job = tmp_path / "cases.toml"
    job.write_text(
        '[[step]]\ncommand = "discover"\ncorpus = "Texts"\nwords = "Bank"\noutput = "o"\n'
        'language = "EN"\nmodel = ["Gaussian"]\nsenses = "Auto"\n'
    )
    (step,) = read_job(JobOptions(job)).steps
    names = "corpus", "words", "language", "model", "senses"
    expected = [["Texts"], ["Bank"], "en", ["gaussian"], ["auto"]]
    assert [step.settings[name] for name in names] == expected


def test_a_step_knows_its_maker_by_windows_paths(monkeypatch):
    job = read(
        INDEX.replace('"store"', r"'C:\work\out'")
        + '[[step]]\ncommand = "info"\nstore = "unused"\n'
    )
    monkeypatch.setattr("wsd_dask.store.locations.os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr("wsd_dask.store.locations.PurePath", PureWindowsPath)
    first, second = job.steps
    for path in (r"C:\work\out\tags.parquet", "c:/WORK/out", r"C:\work"):
        assert job.maker_of(path, second) is first
    assert job.maker_of(r"C:\work\outer", second) is None


def test_inputs_and_outputs_come_from_the_options():
    mine = '[[step]]\ncommand = "mine"\nlabelled = "l.csv"\ncorpus = "c"\npatterns = "p.csv"\n'
    (step,) = read(mine + 'output = "m.csv"').steps
    assert (sorted(step.inputs), step.outputs) == (["c", "l.csv"], ["m.csv", "p.csv"])
    for line, message in [("", "'output' is required"), ('client = "x"', "no option 'client'")]:
        with pytest.raises(WsdError, match=message):
            read(mine + line)
