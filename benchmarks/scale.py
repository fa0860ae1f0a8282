"""How time and memory grow with the corpus, with one word's contexts and with EM's rounds.

python benchmarks/scale.py corpus CORPUS SCRATCH [--times 10] [--workers 2]
python benchmarks/scale.py word CORPUS SCRATCH [--word was] [--workers 2]
python benchmarks/scale.py rounds [--rounds 1000]

CORPUS is a folder of files. SCRATCH needs room for its copies and their store.
"""

import argparse
import multiprocessing
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import distributed
import numpy as np
import psutil

import wsd_dask
from wsd_dask.cluster import connect
from wsd_dask.contexts.blocks import Vectors
from wsd_dask.discrimination.em import expect
from wsd_dask.discrimination.gaussian import Gaussian
from wsd_dask.discrimination.rounds import run_in_rounds
from wsd_dask.options.cluster import ClusterOptions

MEMORY = "2GB"
WORDS = ["bank", "plant", "spring", "bass", "line", "interest", "star", "court", "cell", "party"]


def counters(client):
    """Tasks run, and bytes sent between workers, so far."""
    sent = client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)
    tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    return np.array([sum(tasks.values()), sum(sent.values())])


def measured(workers, command, *arguments, **options):
    """Run one command, in a process that has run no other, and print its figures."""

    def peak_mb():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    started = time.perf_counter()
    with connect(ClusterOptions(workers=workers, memory_limit=MEMORY)) as cluster:
        client, plain_stage, traffic = cluster.client, cluster.stage, {}
        first_workers = cluster.addresses

        @contextmanager
        def stage(name):
            before = counters(client)
            with plain_stage(name):
                yield
            traffic[name] = traffic.get(name, 0) + counters(client) - before

        cluster.stage = stage
        result = getattr(wsd_dask, command)(*arguments, **options)
        seconds = time.perf_counter() - started
        worker_peak = max(client.run(peak_mb).values())
        restarts = len(set(first_workers) - set(cluster.addresses))
    print(
        f"{command}: {seconds:.1f} s, client and scheduler {peak_mb():.0f} MB, largest worker "
        f"{worker_peak:.0f} MB, {restarts} workers restarted"
    )
    for name, (tasks, sent) in traffic.items():
        print(
            f"  {name:22}{cluster.timings[name]:8.1f} s{tasks:8,} tasks{sent / 1e6:9,.1f} MB sent"
        )
    return seconds, result.to_dict()


def apart(*arguments, **options):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measured, *arguments, **options).result()


def corpus(options):
    totals = []
    for times in (1, options.times):
        with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
            text, store, senses = (Path(scratch, name) for name in ("text", "store", "senses"))
            for copy in range(times):
                shutil.copytree(options.corpus, text / str(copy))
            print(f"{times} times the corpus", flush=True)
            indexing, info = apart(options.workers, "index", text, output=store)
            discovery, found = apart(options.workers, "discover", store, WORDS, output=senses)
        uses = sum(word["occurrences"] for word in found["words"].values())
        print(f"{info['tokens']:,} tokens, {info['segments']} segments, {uses:,} occurrences\n")
        totals.append(indexing + discovery)
    print(f"{options.times} times the corpus took {totals[1] / totals[0]:.1f} times as long.")


def word(options):
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        store, senses = Path(scratch, "store"), Path(scratch, "senses")
        _, info = apart(options.workers, "index", options.corpus, output=store)
        settings = {"model": "gaussian", "senses": 2, "runs": 1, "sample": 0, "output": senses}
        _, found = apart(options.workers, "discover", store, options.word, **settings)
    uses = found["words"][options.word]["occurrences"]
    size = uses * info["shape"][1] * 4 / 1e9
    print(f"{uses:,} contexts of {size:.1f} GB, fitted on {options.workers} × {MEMORY}")


def random_block(seed):
    return Vectors.centre(np.random.default_rng(seed).random((200, 2_000), np.float32))


def rounds(options):
    """Real E- and M-steps that never stop early, with the scheduler in a process of its own."""

    def procedure(client):
        mixture = Gaussian.around(np.random.default_rng(0).random((10, 2, 2_000)), np.ones(2_000))
        for number in range(options.rounds + 1):
            _, _, counts, *moments = yield partial(expect, mixture, False)
            mixture = mixture.maximize(counts, tuple(moments))
            if number % (options.rounds // 10) == 0:
                memory = client.run_on_scheduler(lambda: psutil.Process().memory_info().rss)
                print(f"round {number:5}: scheduler {memory / 1e6:.1f} MB", flush=True)

    with (
        distributed.SubprocessCluster(
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            n_workers=options.workers,
            threads_per_worker=1,
        ) as local,
        connect(ClusterOptions(scheduler=local.scheduler_address)) as cluster,
        cluster.stage("fit"),
    ):
        (blocks,) = cluster.spread(random_block, [range(8)])
        run_in_rounds(cluster, {"word": (procedure(cluster.client), blocks)})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", choices=["corpus", "word", "rounds"])
    parser.add_argument("corpus", nargs="?")
    parser.add_argument("scratch", nargs="?")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--word", default="was")
    parser.add_argument("--rounds", type=int, default=1_000)
    options = parser.parse_args()
    if options.study != "rounds" and not options.corpus:
        parser.error("name a corpus")
    {"corpus": corpus, "word": word, "rounds": rounds}[options.study](options)


if __name__ == "__main__":
    main()
