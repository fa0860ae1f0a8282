"""The headline speed figures, as ratios to a reference script and to `wsd index` in the same run.

    python benchmarks/targets.py DATA REFERENCE.py [--skip-study]

DATA holds wikipedia/ and pseudowords-paper.txt. The reference takes ``index TRAIN`` and
``study TRAIN TEST --pairs FILE``.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil
from processes import measure, wsd


@contextmanager
def running_cluster(folder):
    """A scheduler and two workers on loopback, as someone would start them by hand."""
    file = folder / "scheduler.json"
    common = ["--scheduler-file", file, "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    commands = ["scheduler", "--port", "0"], ["worker", "--nworkers", "2", "--nthreads", "1"]
    processes = [
        psutil.Popen([sys.executable, "-m", "dask", *each, *common], stderr=subprocess.DEVNULL)
        for each in commands
    ]
    try:
        while not file.exists():
            psutil.wait_procs(processes, timeout=0.2)
        yield file, processes
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait()


def row(name, job, reference, against, *, faster):
    ratio = reference.seconds / job.seconds if faster else job.seconds / reference.seconds
    relation = "as fast as" if faster else "the time of"
    print(
        f"| {name} | {job.seconds:.2f} | {ratio:.2f}× {relation} {against} "
        f"({reference.seconds:.3g} s) | {job.peak_bytes / 1e6:,.0f} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--skip-study", action="store_true")
    data, reference, skip_study = vars(parser.parse_args()).values()
    train, test = data / "wikipedia/train", data / "wikipedia/test"
    print("| Job | Seconds | Ratio | Peak MB |\n|---|--:|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        store = work / "store"
        wsd("demo", "-o", work / "demo")  # also fills Numba's cache
        stock = measure(reference, "index", train)
        index = wsd("index", train, "-o", store)
        row("`index`", index, stock, "the reference", faster=True)
        with running_cluster(work) as (file, processes):
            for _ in range(2):  # the first job has the workers import the package
                shutil.rmtree(work / "joined", ignore_errors=True)
                joined = wsd(
                    "index", train, "-o", work / "joined", "--scheduler", file, also=processes
                )
        row("`index` on a running scheduler", joined, stock, "the reference", faster=True)

        for name, words in {
            "`discover`, first word, with the encoder's build": ["plant"],
            "`discover`, one more word": ["bank"],
            "`discover --top 1000`": ["--top", 1000],
        }.items():
            job = wsd("discover", store, *words, "-o", work / words[0].strip("-"))
            row(name, job, index, "`index`", faster=False)

        row(
            "`demo`, second run",
            wsd("demo", "-o", work / "demo"),
            stock,
            "the reference's index",
            faster=False,
        )
        bare = min(measure("-c", "pass") for _ in range(5))
        for name, command in {"`--help`": ["--help"], "`info`": ["info", store]}.items():
            row(name, min(wsd(*command) for _ in range(5)), bare, "bare Python", faster=False)

        if not skip_study:
            pairs = "--pairs", data / "pseudowords-paper.txt"
            study = wsd("pseudowords", train, test, *pairs, "-o", work / "study")
            row(
                "`pseudowords`",
                study,
                measure(reference, "study", train, test, *pairs),
                "the reference",
                faster=True,
            )


if __name__ == "__main__":
    main()
