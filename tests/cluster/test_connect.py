import os
import shutil
import time
from pathlib import Path

import distributed
import psutil
import pytest

import wsd_dask
from tests.cluster.harness import LOOPBACK, Processes
from wsd_dask import WsdError
from wsd_dask.cluster import connect, leased
from wsd_dask.options.cluster import ClusterOptions


def listening():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = (each for process in family for each in process.net_connections())
    return {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}


def test_a_lease_starts_processes_only_when_a_job_needs_them_and_only_on_loopback():
    before, clusters = listening(), []
    with leased(ClusterOptions()):
        assert listening() == before
        for small in (True, True, False, True):
            with connect(ClusterOptions(), small=small) as cluster:
                clusters.append((cluster, cluster.addresses[0].split(":")[0]))
                assert {socket.ip for socket in listening() - before} == {LOOPBACK}
    assert [protocol for _, protocol in clusters] == ["inproc", "inproc", "tls", "tls"]
    assert len(set(clusters)) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 1, "scheduler": "file.json"}, "not both"),
        ({"scheduler": "absent.json"}, "no scheduler file absent.json"),
        ({"scheduler": __file__}, "not a file written by"),
        ({"tls_cert": __file__}, "Name its --scheduler"),
        ({"memory_limit": "lots"}, "such as 2GB"),
        ({"memory_limit": "2"}, "at least 300MB"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(WsdError, match=message), connect(ClusterOptions(**options)):
        pass


@pytest.mark.parametrize(
    ("options", "gigabytes"),
    [({}, [2.5, 2.5]), ({"workers": 1}, [5]), ({"memory_limit": "3GB"}, [3])],
)
def test_many_cores_do_not_leave_workers_short_of_memory(monkeypatch, options, gigabytes):
    monkeypatch.setattr("wsd_dask.cluster.local.CPU_COUNT", 16)
    monkeypatch.setattr("wsd_dask.cluster.local.MEMORY_LIMIT", 5 * 10**9)
    with connect(ClusterOptions(**options)) as cluster:
        workers = cluster.client.scheduler_info()["workers"].values()
    assert [worker["memory_limit"] / 1e9 for worker in workers] == gigabytes


def _hold_memory(total):
    psutil.held = b"x" * (total - psutil.Process().memory_info().rss)
    time.sleep(0.5)  # for the worker's monitor to notice


def test_a_worker_that_is_nearly_full_with_nothing_to_spill_goes_on():
    with connect(ClusterOptions(workers=1, memory_limit="1GB")) as cluster:
        cluster.gather(cluster.submit(_hold_memory, 870_000_000))
        assert cluster.submit(abs, -1).result(timeout=20) == 1


def test_workers_that_keep_dying_end_the_stage():
    with (
        connect(ClusterOptions(workers=1)) as cluster,
        pytest.raises(WsdError, match="kept dying in the stage 'fit'"),
        cluster.stage("fit"),
    ):
        cluster.gather(cluster.submit(os._exit, 1))


@pytest.mark.parametrize(("limit", "runs"), [("2GB", [2, 2, 1]), ("5GB", [5])])
def test_a_task_holds_no_more_blocks_than_its_worker_has_room_for(limit, runs):
    with connect(ClusterOptions(workers=1, memory_limit=limit)) as cluster:
        (blocks,) = cluster.spread(abs, [range(5)])
        lengths = cluster.visit(lambda first, run, value: len(run), sum, blocks, None)
        assert cluster.gather(lengths) == runs


def test_scheduler_without_workers(processes):
    options = ClusterOptions(scheduler=processes.keep(0).file, wait=0)
    with pytest.raises(WsdError, match="had no workers"), connect(options):
        pass


def _blas_threads():
    import threadpoolctl

    return {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}


def test_joined_workers_get_one_blas_thread(processes):
    processes.keep(0).keep(1, environment={"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"})
    with connect(ClusterOptions(scheduler=processes.file)) as cluster:
        assert cluster.gather(cluster.submit(_blas_threads)) == {1}


def _set_version(version):
    wsd_dask.__version__ = version


def test_worker_with_another_version(processes, corpus, tmp_path):
    client = processes.keep(1).client
    client.run(_set_version, "0.0.1")
    try:
        with pytest.raises(
            WsdError, match=r"worker tcp://\S+ has wsd-dask 0.0.1, and this machine"
        ):
            wsd_dask.index(corpus, output=tmp_path / "store", scheduler=processes.file)
    finally:
        client.run(_set_version, wsd_dask.__version__)


@pytest.fixture
def private(tmp_path, monkeypatch):
    """A path that leads elsewhere in every other process, as a laptop's own disk would."""
    monkeypatch.chdir(tmp_path)
    if not psutil.LINUX:
        pytest.skip("needs /proc")
    return "/proc/self/cwd"


def test_sources_and_stores_that_workers_cannot_see(processes, corpus, private):
    place = {"scheduler": processes.keep(1).file}
    shutil.copytree(corpus, "corpus")
    with pytest.raises(WsdError, match=f"1 of 1 workers cannot see {private}/corpus/00.jsonl"):
        wsd_dask.index(f"{private}/corpus", output="store", **place)
    with pytest.raises(WsdError, match=f"workers cannot see {private}/store "):
        wsd_dask.index(corpus, output=f"{private}/store", **place)
    wsd_dask.index(corpus, output="store", **place)
    with pytest.raises(WsdError, match=f"workers cannot see {private}/store/"):
        wsd_dask.discover(f"{private}/store", "bank", output="senses", **place)


def test_output_folder_that_workers_cannot_see(processes, corpus, private, tmp_path, monkeypatch):
    """Conflated statistics, which would go beside the output, stay with the shared store."""
    # Links in an output's path are resolved, which would make this one lead to the same place.
    monkeypatch.setattr("wsd_dask.formats.output.folders._workplace", lambda _: Path(private))
    place = {"scheduler": processes.keep(1).file}
    wsd_dask.index(corpus, output="store", **place)
    (tmp_path / "pairs.txt").write_text("fish-loan")
    settings = {"pairs": "pairs.txt", "model": "nb-local", "runs": 1, "output": f"{private}/study"}
    study = wsd_dask.pseudowords("store", "store", **settings, **place)
    assert study.summary[0].accuracy > 0.9
    assert any(tmp_path.glob("store/apart/layers/*/vocabulary-*"))


def certificates(folder):
    made = distributed.Security.temporary()
    folder.mkdir()
    (folder / "cert.pem").write_text(made.tls_client_cert)
    (folder / "key.pem").write_text(made.tls_client_key)
    cert, key = folder / "cert.pem", folder / "key.pem"
    return made, {"tls_ca_file": cert, "tls_cert": cert, "tls_key": key}


def test_tls(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_dask.cluster.remote.CONNECT_SECONDS", 2)
    (security, files), (_, strangers) = (certificates(tmp_path / name) for name in "ab")
    flags = [part for name, path in files.items() for part in (f"--{name.replace('_', '-')}", path)]
    with Processes(tmp_path, *flags, "--protocol", "tls", security=security) as processes:
        place = {"output": tmp_path / "store", "scheduler": processes.keep(1).file}
        for wrong, message in [
            ({}, "Cannot reach a scheduler at tls://.*--tls-cert"),
            (strangers, "Cannot reach a scheduler at tls://.*certificate"),
            (files | {"tls_key": strangers["tls_key"]}, "the key the certificate's own"),
            (files | {"tls_key": "absent.pem"}, "no file absent.pem"),
            (files | {"scheduler": processes.address.replace("tls", "tcp")}, "not encrypted"),
        ]:
            with pytest.raises(WsdError, match=message):
                wsd_dask.index(corpus, **place | wrong)
        monkeypatch.undo()
        assert wsd_dask.index(corpus, **place, **files).documents == 900


def test_an_adaptive_cluster_starts_from_no_workers():
    place = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "processes": False}
    quiet = {"scheduler_kwargs": {"dashboard": False}, "worker_dashboard_address": f"{LOOPBACK}:0"}
    with distributed.LocalCluster(n_workers=0, protocol="tcp://", **place, **quiet) as adaptive:
        adaptive.adapt(minimum=0, maximum=1, interval="100ms")
        with connect(ClusterOptions(scheduler=adaptive.scheduler_address, wait=30)) as cluster:
            assert cluster.gather(cluster.map(abs, [-1])) == [1]


def test_a_callers_client_does_the_work_and_stays_open(processes, corpus, tmp_path):
    client = processes.keep(1).client
    with distributed.get_task_stream(client) as tasks:
        assert wsd_dask.index(corpus, output=tmp_path / "store", client=client).documents == 900
    assert any("tokenize" in str(task["key"]) for task in tasks.data)
    for wrong, message in [
        ({"client": "tcp://x"}, "not a str"),
        ({"client": client, "workers": 1}, "only one"),
    ]:
        with pytest.raises(WsdError, match=message):
            wsd_dask.index(corpus, output=tmp_path / "other", **wrong)
