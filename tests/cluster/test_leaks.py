"""What a job shows to the machine's other users, and what it leaves behind."""

import gc
import re
import subprocess
import sys
import urllib.request
from urllib.error import HTTPError

import distributed
import pytest
import threadpoolctl

from tests.cluster.harness import until
from wsd_dask.cluster import connect
from wsd_dask.options.cluster import ClusterOptions


def test_a_local_cluster_admits_nobody_without_its_key_or_token(capsys):
    with connect(ClusterOptions(workers=1)) as cluster:
        for address in (cluster.client.scheduler.address, *cluster.addresses):
            assert address.startswith("tls://127.0.0.1:")
        address = cluster.client.scheduler.address
        plain = address.replace("tls:", "tcp:")
        for place, keys in [(plain, None), (address, distributed.Security.temporary())]:
            with pytest.raises(OSError, match=r"[Cc]onnect|TLS"):
                distributed.Client(place, security=keys, timeout=1, set_as_default=False)

        link, site = re.search(r"((http://[\d.:]+)/\S+)", capsys.readouterr().err).groups()
        direct = urllib.request.ProxyHandler({})
        browser = urllib.request.build_opener(direct, urllib.request.HTTPCookieProcessor())
        for page in ("/status", "/info/main/logs.html", "/sitemap.json", "/status?token=guess"):
            with pytest.raises(HTTPError, match="403"):
                browser.open(site + page)
        assert b"bokeh" in browser.open(link).read()
        assert browser.open(f"{site}/info/main/logs.html").status == 200


CALLER = """
import copy, ctypes, gc, logging, os, signal, sys, dask, distributed, scipy.linalg, threadpoolctl

def state():
    blas = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    filters = [logging.getLogger(name).filters[:] for name in ("", "asyncio", "distributed")]
    levels = [handler.level for handler in logging.getLogger("distributed").handlers]
    hooks = sys.excepthook, signal.pthread_sigmask(signal.SIG_BLOCK, []), gc.callbacks[:]
    config = copy.deepcopy(dask.config.config)
    return gc.get_threshold(), blas, filters, levels[:1], hooks, config, set(os.environ.items())

def watch(event, arguments):
    assert not (event == "ctypes.dlsym" and arguments[1] == "mallopt")

before = state()
sys.addaudithook(watch)
from wsd_dask.cluster import connect
from wsd_dask.options.cluster import ClusterOptions

for workers in (None, 1):
    with connect(ClusterOptions(workers=workers), small=True) as cluster, cluster.stage("work"):
        assert cluster.gather(cluster.map(abs, range(-3, 0))) == [3, 2, 1]
    for old, new in zip(before, state()):
        assert old == new, {name for name, _ in old ^ new} if isinstance(old, set) else (old, new)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="reads the signal mask")
def test_a_call_leaves_its_caller_as_it_was(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    done = subprocess.run([sys.executable, "-c", CALLER], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def _worker_state():
    blas = threadpoolctl.ThreadpoolController().select(user_api="blas").info()
    return gc.get_threshold(), {pool["num_threads"] for pool in blas}


def _scheduler_state(dask_scheduler):
    logs = [each.recent_message_log.maxlen for each in dask_scheduler.stream_comms.values()]
    return sorted(dask_scheduler.plugins), logs


@pytest.mark.parametrize("option", ["scheduler", "client"])
def test_a_shared_cluster_is_left_as_it_was(processes, option):
    client = processes.keep(1, environment={"OPENBLAS_NUM_THREADS": "2"}).client
    before = client.run(_worker_state), client.run_on_scheduler(_scheduler_state)
    place = {"scheduler": processes.file, "client": client}[option]
    with connect(ClusterOptions(**{option: place})) as cluster:
        thresholds, threads = cluster.gather(cluster.submit(_worker_state))
        assert (thresholds[0], threads) == (100_000, {1})
    assert (client.run(_worker_state), client.run_on_scheduler(_scheduler_state)) == before


def test_a_client_that_vanishes_takes_its_plugin_along(processes):
    before = processes.keep(1).client.run_on_scheduler(_scheduler_state)
    with connect(ClusterOptions(scheduler=processes.file)) as cluster:
        cluster.client.close()
    until(lambda: processes.client.run_on_scheduler(_scheduler_state) == before, seconds=20)


def _waiting(dask_scheduler):
    tasks = dask_scheduler.tasks.items()
    return {key: task.worker_restrictions for key, task in tasks if task.state == "no-worker"}


def test_only_our_own_tasks_forget_a_lost_home(processes):
    client, home = processes.keep(0).client, "tcp://127.0.0.1:1"
    with connect(ClusterOptions(client=client)) as cluster:
        theirs = client.submit(abs, -1, workers=[home], allow_other_workers=True)
        ours = cluster.submit(abs, -2, home=home)
        until(lambda: len(client.run_on_scheduler(_waiting)) == 2)
        assert client.run_on_scheduler(_waiting) == {theirs.key: {home}, ours.key: None}
