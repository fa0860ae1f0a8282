"""Speed of indexing, mining and reading Mandarin, as ratios to other tools in the same run.

    python benchmarks/mandarin_speed.py DATA [--workers 2]

DATA holds peoples-daily-2020/ and labelled/g2pl/. Needs the package g2pM.
"""

import argparse
import statistics
import tempfile
import time
import timeit
from pathlib import Path

from processes import bare_loop, wsd
from readings import TOOLS
from threadpoolctl import threadpool_limits

from wsd_dask.formats.labelled import read_instances
from wsd_dask.tagging.sentences import PinyinReader

SLOW_SAMPLE = 10  # the slow ways read every tenth sentence


def rate(read, texts):
    """Sentences for each second of processor time: the median of five passes."""
    timer = timeit.Timer(lambda: read(texts), "import gc; gc.enable()", time.process_time)
    return len(texts) / statistics.median(timer.repeat(5, 1))


def one_by_one(read):
    return lambda texts: [read(text) for text in texts]


def compare_sentences(texts, models):
    sample = texts[::SLOW_SAMPLE]
    rates = {name: rate(one_by_one(tool), sample) for name, tool in TOOLS.items()}
    for name, folder in models.items():
        reader = PinyinReader(folder)
        rates[f"{name}, in batches"] = rate(reader.read, texts)
        rates[f"{name}, one by one"] = rate(one_by_one(reader.read), sample)
    print("\n| One core | Sentences a second | × pypinyin | × g2pM |\n|---|--:|--:|--:|")
    for name, each in rates.items():
        ratios = (f"{each / rates[tool]:.1f}" for tool in TOOLS)
        print(f"| {name} | {each:,.0f} | {' | '.join(ratios)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    year, g2pl = arguments.data / "peoples-daily-2020", arguments.data / "labelled" / "g2pl"
    labelled, workers = g2pl / "train.sent", ("--workers", arguments.workers)
    with tempfile.TemporaryDirectory() as scratch:
        store, plain, full = (Path(scratch, name) for name in ("store", "plain", "full"))
        bare = bare_loop(year).seconds
        index = wsd("index", year, "-o", store, "--language", "zh", *workers).seconds
        mine = wsd("mine", labelled, store, "-o", Path(scratch, "mined.jsonl"), *workers).seconds
        train = wsd("train", labelled, "-o", plain, *workers).seconds
        train_full = wsd("train", labelled, "-o", full, "--corpus", store, *workers).seconds
        print("| Whole process | Seconds | Ratio |\n|---|--:|---|")
        print(f"| rjieba.tag loop, one core | {bare:.1f} | |")
        print(f"| wsd index | {index:.1f} | {index / bare:.2f} of the loop |")
        print(f"| wsd mine | {mine:.1f} | {mine / index:.2f} of indexing |")
        print(f"| wsd train | {train:.1f} | |\n| wsd train --corpus | {train_full:.1f} | |")
        texts = [each.text for each in read_instances([g2pl / "dev.sent"])]
        with threadpool_limits(1):
            compare_sentences(texts, {"linear": plain, "linear with cloze": full})


if __name__ == "__main__":
    main()
