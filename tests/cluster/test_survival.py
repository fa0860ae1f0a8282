"""Mishaps on a real scheduler end in the result of a clean run, or an error with nothing lost."""

import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pyarrow.parquet as pq
import pytest

import wsd_dask
from tests.cluster.harness import Trap, start_wsd, until, write_corpus, write_labelled
from wsd_dask import WsdError

WRITING = "wsd_dask.store.group.ArrayGroup.write_array"
# By then, a worker has finished a segment and is halfway through the next.
MID_SECOND_SEGMENT = 25
EM = {"model": "gaussian", "senses": 3, "sample": 0}


def counts(info):
    matrix = info.matrix
    return info.documents, info.tokens, matrix.row_words, matrix.dense().tolist()


def tags(found):
    return pq.read_table(found.tags).to_pylist()


def is_whole(store, expected):
    """Tagging reads the segments, which the counts alone do not."""
    found = wsd_dask.discover(store, "bank", output=f"{store}-senses", **EM)
    return tags(found) == expected["tags"] and counts(wsd_dask.info(store)) == expected["counts"]


@pytest.fixture(scope="module")
def clean(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    info = wsd_dask.index(corpus, output=folder / "store")
    assert info.segments >= 6
    found = wsd_dask.discover(info.store, "bank", output=folder / "senses", **EM)
    return {"store": info.store, "counts": counts(info), "tags": tags(found)}


def trapped(processes, workers, folder, function, nth, *, deadly):
    trap = Trap(folder, function, nth, deadly=deadly)
    processes.keep(workers).client.run(trap.set)
    return trap


def test_worker_killed_while_it_writes_a_segment(processes, corpus, clean, tmp_path):
    trapped(processes, 2, tmp_path, WRITING, MID_SECOND_SEGMENT, deadly=True)
    wsd_dask.index(corpus, output=tmp_path / "store", scheduler=processes.address)
    assert len(processes.client.nthreads()) == 1
    assert is_whole(tmp_path / "store", clean)


def test_worker_killed_between_rounds_of_em(processes, clean, tmp_path):
    trapped(processes, 2, tmp_path, "wsd_dask.discrimination.em.expect", 8, deadly=True)
    found = wsd_dask.discover(
        clean["store"], "bank", output=tmp_path / "senses", scheduler=processes.address, **EM
    )
    assert len(processes.client.nthreads()) == 1
    assert tags(found) == clean["tags"]


def test_only_worker_replaced_between_rounds_of_em(processes, clean, tmp_path):
    trapped(processes, 1, tmp_path, "wsd_dask.discrimination.em.expect", 8, deadly=True)
    place = {"output": tmp_path / "senses", "scheduler": processes.address}
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(wsd_dask.discover, clean["store"], "bank", **place, **EM)
        processes.workers[0].wait(timeout=120)
        until(lambda: not processes.client.nthreads())
        processes.keep(1)
        try:
            assert tags(job.result(timeout=120)) == clean["tags"]
        except TimeoutError:
            processes.keep(0)  # which ends the job
            raise


def test_worker_killed_while_it_mines(processes, clean, tmp_path):
    inputs = write_labelled(tmp_path / "labelled.jsonl"), clean["store"]
    assert wsd_dask.mine(*inputs, ngram=2, output=tmp_path / "clean.jsonl").mined > 10
    search = "wsd_dask.identification.mining._search_segment"
    trapped(processes, 2, tmp_path, search, 2, deadly=True)
    wsd_dask.mine(*inputs, ngram=2, output=tmp_path / "mined.jsonl", scheduler=processes.address)
    assert len(processes.client.nthreads()) == 1
    assert (tmp_path / "mined.jsonl").read_text() == (tmp_path / "clean.jsonl").read_text()


def test_worker_added_mid_run_takes_a_share(processes, corpus, clean, tmp_path):
    trap = trapped(processes, 1, tmp_path, WRITING, 1, deadly=False)
    store = tmp_path / "store"
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(wsd_dask.index, corpus, output=store, scheduler=processes.address)
        try:
            until(trap.sprung.exists)
            processes.keep(2)
            until(lambda: any(store.glob("segments/*/zarr.json")))  # the first still stands still
        finally:
            trap.released.touch()
        job.result()
    assert is_whole(store, clean)


def test_killed_client_resumes_beside_its_own_last_task(processes, corpus, clean, tmp_path, capfd):
    """The dead client's task still runs, and writes the segment that the new job writes too."""
    trap = trapped(processes, 2, tmp_path, WRITING, MID_SECOND_SEGMENT, deadly=False)
    job, store = tmp_path / "job.toml", tmp_path / "store"
    job.write_text(f"[[step]]\ncommand = 'index'\nsources = '{corpus}'\noutput = '{store}'")
    client = start_wsd("run", job, "-o", tmp_path / "run", "--scheduler", processes.address)
    try:
        until(trap.sprung.exists)
        with pytest.raises(WsdError, match="Another job is writing"):
            wsd_dask.index(corpus, output=store)
        client.kill()
        client.communicate()
        with pytest.raises(WsdError, match="half-written"):
            wsd_dask.info(store)
        wsd_dask.run(job, output=tmp_path / "run")
    finally:
        client.kill()
        trap.released.touch()
    assert "blocks were tokenized already" in capfd.readouterr().err
    until(lambda: not any(processes.client.run(_running).values()))
    assert is_whole(store, clean)


def _running(dask_worker):
    return len(dask_worker.active_keys)


def _limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_full_disk_leaves_the_earlier_store(processes, clean, tmp_path):
    corpus, store = write_corpus(tmp_path / "corpus", range(5)), tmp_path / "store"
    client, place = processes.keep(2).client, {"output": store, "scheduler": processes.address}
    before = counts(wsd_dask.index(corpus, **place))
    write_corpus(corpus, [5])
    client.run(_limit_files, 1_000)
    try:
        with pytest.raises(WsdError, match="no room for the output of the stage 'tokenize'"):
            wsd_dask.index(corpus, **place)
    finally:
        client.run(_limit_files, resource.RLIM_INFINITY)
    assert counts(wsd_dask.info(store)) == before
    wsd_dask.index(corpus, **place)
    assert is_whole(store, clean)


def test_losing_the_last_worker_is_an_error(processes, corpus, tmp_path):
    trapped(processes, 1, tmp_path, WRITING, 1, deadly=True)
    with pytest.raises(WsdError, match="had no workers for 1 s"):
        wsd_dask.index(corpus, output=tmp_path / "store", scheduler=processes.address, wait=1)


def test_losing_the_scheduler_is_an_error(processes, corpus, tmp_path):
    """Last of those that use the scheduler."""
    trap = trapped(processes, 1, tmp_path, WRITING, 1, deadly=False)
    client = start_wsd("index", corpus, "-o", tmp_path / "store", "--scheduler", processes.address)
    try:
        until(trap.sprung.exists)
        processes.client.close()
        processes.scheduler.kill()
        _, message = client.communicate(timeout=120)
    finally:
        client.kill()
    assert "Lost the scheduler" in message
    assert "Traceback" not in message


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command(how, corpus, tmp_path):
    preload = tmp_path / "preload.py"
    preload.write_text(
        "from tests.cluster.harness import Trap\n"
        f"Trap({str(tmp_path)!r}, {WRITING!r}, 1, deadly=False).set()\n"
    )
    environment = {"DASK_DISTRIBUTED__WORKER__PRELOAD": repr([str(preload)]), "TMPDIR": tmp_path}
    arguments = "index", corpus, "-o", tmp_path / "store", "--workers", 2
    # A shell makes background jobs, such as this test may be, ignore Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    client = start_wsd(*arguments, environment=environment, start_new_session=True, preexec_fn=heed)
    try:
        until((tmp_path / "sprung").exists)
        children = psutil.Process(client.pid).children(recursive=True)
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if how == signal.SIGINT else os.kill)(client.pid, how)
        _, message = client.communicate(timeout=60)
    finally:
        client.kill()
    assert len(children) >= 2
    until(lambda: not any(map(_is_alive, children)), seconds=10)
    if how == signal.SIGINT:
        assert client.returncode == 130
        assert "Traceback" not in message


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
