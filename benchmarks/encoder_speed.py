"""The speed of `wsd discover --encoder bert`, as whole processes, and what the student costs.

    python benchmarks/encoder_speed.py DATA WORK [--reference SCRIPT] [--exact]

DATA holds wikipedia/. The reference is called as ``SCRIPT CORPUS WORD``, and may take minutes.
Every timed run starts with no kept vectors. Without the two options this takes about two minutes.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import pyarrow.parquet as pq

# The second has about ten times the uses of the first, and the last of the second.
WORDS = "crane", "bank", "state"


def seconds_of(*command):
    started = time.perf_counter()
    subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
    return time.perf_counter() - started


def discover(store, word, output, *options, keep=False):
    if not keep:
        for layer in store.glob("layers/*/vectors-*"):
            shutil.rmtree(layer)
    command = "-m", "wsd_dask", "discover", store, word, "--encoder", "bert", "-o", output
    seconds = seconds_of(*command, *options)
    senses = pq.read_table(output / "tags.parquet")["sense"].to_pylist()
    print(f"{' '.join([word, *options]):<20}{len(senses):8,} uses{seconds:8.1f} s", flush=True)
    return seconds, senses


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--reference", type=Path)
    parser.add_argument("--exact", action="store_true", help="Also compare with --exact.")
    data, work, reference, with_exact = vars(parser.parse_args()).values()
    corpus, store = data / "wikipedia/train", work / "wikipedia"
    if not store.exists():
        subprocess.run([sys.executable, "-m", "wsd_dask", "index", corpus, "-o", store], check=True)
    indexing_peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss

    runs = {word: discover(store, word, work / word) for word in reversed(WORDS) if word != "bank"}
    seconds, senses = runs["bank"] = discover(store, "bank", work / "bank")
    discover(store, "bank", work / "two", "--senses", "2", keep=True)
    for fewer, more in pairwise(WORDS):
        uses, taken = len(runs[more][1]) / len(runs[fewer][1]), runs[more][0] / runs[fewer][0]
        print(
            f"{more} has {uses:.1f} times the uses of {fewer}, and took {taken:.2f} times as long"
        )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"Largest process: {'' if peak > indexing_peak else 'at most '}{peak / 1e6:.2f} GB")
    if with_exact:
        _, exact = discover(store, "bank", work / "exact", "--exact")
        same = sum(ours == theirs for ours, theirs in zip(senses, exact, strict=True))
        print(f"Tags that agree with --exact: {same / len(exact):.2%}")
    if reference:
        slow = seconds_of(reference, corpus, "bank")
        print(f"The reference took {slow:.0f} s: {slow / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
