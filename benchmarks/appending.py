"""Adding a tenth to a store, and finding a word's senses after it, against doing both afresh.

    python benchmarks/appending.py DATA [--reference REFERENCE.py] [--runs 3] [--word bank]

DATA holds wikipedia/train and wikipedia/test. Each figure is a whole process, and the median of the
runs. With a reference, its ``index`` of wikipedia/train is timed beside ours.
"""

import argparse
import json
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from processes import measure, wsd

from wsd_dask.store import ArrayGroup
from wsd_dask.store.matrix import Matrix


def assert_same_counts(*runs):
    one, other = (Matrix(ArrayGroup(json.loads(run.output)["cooccurrence"])) for run in runs)
    assert (one.row_words, one.column_words) == (other.row_words, other.column_words)
    assert all((one.rows(*rows) != other.rows(*rows)).nnz == 0 for rows in one.blocks())


def run_once(folder, train, test, word, reference):
    grown, fresh = folder / "grown", folder / "fresh"
    steps = {"reference": measure(reference, "index", train)} if reference else {}
    steps["index train"] = wsd("index", train, "-o", grown)
    wsd("discover", grown, "spring", "-o", folder / "earlier")
    steps["add test"] = wsd("index", train, test, "-o", grown, "--json")
    steps["the next word"] = wsd("discover", grown, word, "-o", folder / "next")
    steps["index both afresh"] = wsd("index", train, test, "-o", fresh, "--json")
    steps["the first word"] = wsd("discover", fresh, word, "-o", folder / "first")
    assert_same_counts(steps["add test"], steps["index both afresh"])
    return steps


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--reference")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--word", default="bank")
    arguments = parser.parse_args()
    train, test = (arguments.data / "wikipedia" / part for part in ("train", "test"))
    runs = defaultdict(list)
    for _ in range(arguments.runs):
        with tempfile.TemporaryDirectory() as folder:
            steps = run_once(Path(folder), train, test, arguments.word, arguments.reference)
        for name, measurement in steps.items():
            runs[name].append(measurement)

    wall, cpu = (
        {name: statistics.median(getattr(run, unit) for run in each) for name, each in runs.items()}
        for unit in ("seconds", "cpu_seconds")
    )
    for times in (wall, cpu):
        added = times["add test"] + times["the next word"]
        times["adding ÷ afresh"] = added / (times["index both afresh"] + times["the first word"])
        if arguments.reference:
            times["reference ÷ index train"] = times["reference"] / times["index train"]
    print("| Step | Seconds | CPU seconds |\n|---|--:|--:|")
    for name in wall:
        print(f"| {name} | {wall[name]:.2f} | {cpu[name]:.2f} |")


if __name__ == "__main__":
    main()
