"""deploy/cluster.sh and deploy/slurm.py, with real processes on loopback."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.cluster.harness import until, write_corpus

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the examples are for Linux")


def listeners(*pids):
    parents = [psutil.Process(pid) for pid in pids]
    family = [each for parent in parents for each in (parent, *parent.children(recursive=True))]
    sockets = (each for process in family for each in process.net_connections("tcp"))
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]


@pytest.fixture(scope="module")
def owner(certified):
    return certified()


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"), months=range(2))


@pytest.fixture(scope="module")
def running(deploy, owner, tmp_path_factory):
    """The address of a scheduler with one worker, and the ids of the two processes."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []
    file = folder / "scheduler.json"

    def start(*arguments):
        processes.append(subprocess.Popen([deploy / "cluster.sh", *arguments], env=owner))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        start("worker", address, "--nworkers", "1", "--local-directory", folder)
        yield address, [process.pid for process in processes]
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait(60)


def client(deploy, environment, *arguments):
    command = [deploy / "cluster.sh", "client", *arguments, "--json"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def test_a_job_runs_over_tls_and_nothing_listens_beyond_loopback(
    deploy, owner, running, corpus, tmp_path
):
    address, pids = running
    assert address.startswith("tls://127.0.0.1:")
    done = client(deploy, owner, "index", corpus, "-o", tmp_path / "store", "--scheduler", address)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["tokens"] == 300 * 21
    assert set(listeners(*pids)) == {"127.0.0.1"}


def test_a_client_with_another_key_is_turned_away(
    deploy, owner, certified, running, corpus, tmp_path
):
    # It trusts the scheduler, so the refusal can only be the scheduler's.
    ours, other = Path(owner["WSD_TLS"]), Path(certified()["WSD_TLS"])
    command = ["wsd", "index", corpus, "-o", tmp_path / "store", "--scheduler", running[0]]
    command += ["--tls-ca-file", ours / "cert.pem"]
    command += ["--tls-cert", other / "cert.pem", "--tls-key", other / "key.pem"]
    done = subprocess.run(command, env=owner, capture_output=True, text=True, timeout=300)
    assert done.returncode != 0
    assert "Cannot reach a scheduler" in done.stderr


def test_the_key_is_private_and_never_replaced(deploy, owner):
    key = Path(owner["WSD_TLS"], "key.pem")
    before = key.read_bytes()
    again = subprocess.run([deploy / "cluster.sh", "certificate"], env=owner, capture_output=True)
    assert b"exists already" in again.stderr
    assert key.read_bytes() == before
    assert key.stat().st_mode & 0o077 == 0


def test_nothing_starts_without_a_key(deploy, owner, tmp_path):
    keyless = owner | {"WSD_TLS": str(tmp_path)}
    slurm = [sys.executable, deploy / "slurm.py", "--interface", "lo", "demo"]
    for command in [deploy / "cluster.sh", "scheduler"], slurm:
        done = subprocess.run(command, env=keyless, capture_output=True, text=True, timeout=120)
        assert done.returncode == 2
        assert "cluster.sh certificate" in done.stderr
