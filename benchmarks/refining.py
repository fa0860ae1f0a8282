"""What `wsd refine` learns from 20 labels a word, and how long it takes.

    python benchmarks/refining.py DATA WORK [accuracy|time] [--encoder bert] [--split train]

DATA holds wikipedia/ and labelled/. WORK takes the store, which keeps a pretrained encoder's
vectors, so only the first run with one is slow. Settings were chosen on the training split.
"""

import argparse
import shutil
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
from processes import wsd as command

import wsd_dask as wsd
from wsd_dask.evaluation.scoring import score_labels
from wsd_dask.formats.labelled import read_instances
from wsd_dask.formats.tables import read_table, write_table

LABELS = 20


def mean_ari(instances, result, labelled):
    """On the lines that were not labelled."""
    tags = {tag["id"]: tag["sense"] for tag in pq.read_table(result.tags).to_pylist()}
    rest = [(each.word, each.sense, tags[each.id]) for each in instances if each.id not in labelled]
    return (
        100 * score_labels(*map(list, zip(*rest, strict=True)), clusters=True).overall["macro_ari"]
    )


def accuracy(store, files, encoder):
    """Answer the head of each word's queue with the gold senses, under the gold's own names."""
    instances = read_instances(files)
    by_id = {each.id: each for each in instances}
    found = wsd.discover(store, instances=files, encoder=encoder)
    for rounds in (4, 1):
        result, labelled = found, set()
        for _ in range(rounds):
            asked, answers = Counter(), []
            for line in result.queue():
                asked[line["word"]] += 1
                if asked[line["word"]] <= LABELS // rounds:
                    answers.append(by_id[line["id"]])
            result = result.refine(answers)
            labelled |= {each.id for each in answers}
        before, after = (mean_ari(instances, each, labelled) for each in (found, result))
        print(f"{len(labelled)} labels in {rounds} round(s): mean ARI {before:.1f} -> {after:.1f}")


def timing(corpus, store, work, encoder):
    """Whole processes. The first `refine` keeps any vectors that its labels call for."""
    shutil.rmtree(work / "timed", ignore_errors=True)
    runs = {"index": command("index", corpus, "-o", work / "timed")}
    command("discover", store, "bank", "--encoder", encoder, "-o", work / "bank")
    queue = [row.cells for row in read_table(work / "bank" / "queue.csv", ["guess"])]
    write_table(work / "labels.csv", [line | {"sense": line["guess"]} for line in queue])
    for name in ("refine", "refine again"):
        options = "--labels", work / "labels.csv", "-o", work / "refined"
        runs[name] = command("refine", work / "bank", store, *options)
    for name, run in runs.items():
        share = run.seconds / runs["index"].seconds
        print(f"{name:<14}{run.seconds:6.1f} s {run.cpu_seconds:6.1f} CPU s {share:6.2f} of index")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("only", nargs="?", choices=["accuracy", "time"])
    parser.add_argument("--encoder", default="cloze")
    parser.add_argument("--split", default="test")
    data, work, only, encoder, split = vars(parser.parse_args()).values()
    corpus, store = data / "wikipedia/train", work / "wikipedia"
    if not store.exists():
        wsd.index(corpus, output=store)
    if only != "time":
        accuracy(store, data / f"labelled/coarsewsd-20/*/{split}.data.txt", encoder)
    if only != "accuracy":
        timing(corpus, store, work, encoder)


if __name__ == "__main__":
    main()
