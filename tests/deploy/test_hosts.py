"""The main jobs across hosts that share no disk, over TLS and slow links, with one cut off."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import wsd_dask
from tests.cluster import harness
from tests.deploy import network

WORKERS = ("w1", "w2", "w3")
DELAY_MS = 5
TRAPPED = "wsd_dask.store.group.ArrayGroup.write_array"


def run_jobs(corpus, store, labelled, **place):
    import pyarrow.parquet as pq

    info = wsd_dask.index(corpus, output=store, **place)
    settings = {"model": "kmeans", "senses": 2}
    wsd_dask.discover(store, "bank", output="senses", **settings, **place)
    wsd_dask.tag("senses", store, output="tags.key", **place)
    wsd_dask.mine(labelled, store, output="mined.jsonl", **place)
    return {
        "matrix": info.matrix.dense().tolist(),
        "senses": pq.read_table("senses/tags.parquet")["sense"].to_pylist(),
        "tags": Path("tags.key").read_text(),
        "mined": [
            json.loads(line)["text"] for line in Path("mined.jsonl").read_text().splitlines()
        ],
    }


def be_the_client(scheduler):
    import distributed
    import fsspec

    harness.shrink_blocks()
    cert, key = (os.path.join(os.environ["WSD_TLS"], name) for name in ("cert.pem", "key.pem"))
    security = distributed.Security(tls_ca_file=cert, tls_client_cert=cert, tls_client_key=key)
    with distributed.Client(scheduler, security=security, timeout=120) as client:
        client.wait_for_workers(len(WORKERS), timeout=120)
        Path("only here").touch()
        assert not any(client.run(os.path.exists, os.path.abspath("only here")).values())
    files = fsspec.filesystem("s3")
    files.mkdir("bucket")
    files.put(str(harness.write_corpus(Path("corpus"), range(2))), "bucket/corpus", recursive=True)
    place = {"scheduler": scheduler, "tls_ca_file": cert, "tls_cert": cert, "tls_key": key}
    labelled = harness.write_labelled(Path("labelled.jsonl"))
    print(json.dumps(run_jobs("s3://bucket/corpus", "s3://bucket/store", labelled, **place)))


@pytest.mark.skipif(not network.is_possible(), reason="needs root, iproute2 and VDE's wirefilter")
def test_jobs_give_the_results_of_one_machine(deploy, certified, tmp_path_factory, monkeypatch):
    pytest.importorskip("moto.server")
    folder = tmp_path_factory.mktemp("hosts")  # a short path, for the sockets in it
    environment = {k: v for k, v in certified().items() if not k.startswith(("AWS_", "FSSPEC_"))}
    environment |= {
        "PYTHONPATH": str(harness.ROOT),
        **harness.MOCK_AWS,
        "DASK_DISTRIBUTED__COMM__TIMEOUTS__TCP": "12s",  # how soon a silent host counts as lost
        "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "120s",
    }
    trap = harness.Trap(folder, TRAPPED, 3, deadly=False)
    setting = "from tests.cluster.harness import Trap\n"
    setting += f"Trap({str(folder)!r}, {TRAPPED!r}, 3, deadly=False).set()"
    with network.Network(folder, environment) as hosts:
        hosts.add_switch()
        storage, head = hosts.add_host("storage"), hosts.add_host("head")
        environment |= {"AWS_ENDPOINT_URL": f"http://{storage}:9000", "no_proxy": storage}
        scheduler = f"tls://{head}:8786"
        hosts.start("storage", sys.executable, "-m", "moto.server", "-H", storage, "-p", 9000)
        hosts.start("head", deploy / "cluster.sh", "scheduler", "--host", head, "--no-dashboard")
        for worker in WORKERS:
            hosts.add_host(worker, DELAY_MS)
            flags = ["--nworkers", 1, "--no-nanny", *(["--preload", setting] * (worker == "w3"))]
            hosts.start(worker, deploy / "cluster.sh", "worker", scheduler, *flags)
        hosts.add_host("client", DELAY_MS)
        command = sys.executable, "-m", "tests.deploy.test_hosts", scheduler
        client = hosts.start("client", *command, stdout=subprocess.PIPE)

        harness.until(lambda: trap.sprung.exists() or client.poll() is not None, seconds=240)
        hosts.cut_off("w3")  # in the middle of writing a segment
        trap.released.touch()
        printed, _ = client.communicate(timeout=300)
    assert client.returncode == 0, (folder / "client.log").read_text()
    assert trap.sprung.exists()

    monkeypatch.chdir(folder)
    harness.shrink_blocks(monkeypatch.setattr)
    corpus = harness.write_corpus(Path("corpus"), range(2))
    expected = run_jobs(corpus, "store", harness.write_labelled(Path("labelled.jsonl")))
    assert len(expected["senses"]) == 300
    assert expected["mined"]
    assert json.loads(printed) == expected


if __name__ == "__main__":
    be_the_client(sys.argv[1])
