"""Speed of indexing, mining and reading Mandarin, as ratios to other tools in the same run.

    python benchmarks/mandarin_speed.py DATA [--workers 2] [--sentences-only]

DATA holds peoples-daily-2020/ and labelled/g2pl/. g2pM is timed too if it is installed.
"""

import argparse
import importlib.util
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

from processes import bare_loop, wsd
from readings import by_g2pm, by_pypinyin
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


def first_answer():
    """Seconds from starting the command to its first line: the median of five."""
    command, waits = [sys.executable, "-m", "wsd_dask", "pinyin", "他背着包去银行。"], []
    for _ in range(5):
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            waits.append(time.perf_counter() - started)
    return statistics.median(waits)


def compare_sentences(texts, models):
    sample, tools = texts[::SLOW_SAMPLE], {"pypinyin": by_pypinyin}
    if importlib.util.find_spec("g2pM"):
        tools["g2pM"] = by_g2pm
    rates = {name: rate(one_by_one(tool), sample) for name, tool in tools.items()}
    for name, folder in models.items():
        reader = PinyinReader(folder)
        ways = {name: reader.read}
        if folder is None:
            ways[f"{name}, spoken"] = partial(reader.read, spoken=True)
        for way, read in ways.items():
            rates[f"{way}, in batches"] = rate(read, texts)
            rates[f"{way}, one by one"] = rate(one_by_one(read), sample)
    print("\n| One core | Sentences a second | × pypinyin |\n|---|--:|--:|")
    for name, each in rates.items():
        print(f"| {name} | {each:,.0f} | {each / rates['pypinyin']:.1f} |")
    print(f"\nFirst answer of `wsd pinyin`: {first_answer():.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument(
        "--sentences-only", action="store_true", help="time the built-in model alone"
    )
    arguments = parser.parse_args()
    year, g2pl = arguments.data / "peoples-daily-2020", arguments.data / "labelled" / "g2pl"
    labelled, workers = g2pl / "train.sent", ("--workers", arguments.workers)
    texts = [each.text for each in read_instances([g2pl / "dev.sent"])]
    if arguments.sentences_only:
        with threadpool_limits(1):
            compare_sentences(texts, {"built-in": None})
        return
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
        with threadpool_limits(1):
            compare_sentences(texts, {"built-in": None, "own": plain, "own with cloze": full})


if __name__ == "__main__":
    main()
