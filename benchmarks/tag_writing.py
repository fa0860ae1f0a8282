"""CPU seconds to write a million tags in each format: python benchmarks/tag_writing.py

With --graded, each tag also has three senses' probabilities.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa

from wsd_dask.formats.tags import write_tags

TAGS = 1_000_000


def made_up_tags():
    random = np.random.default_rng(0)

    def labels(names):
        return pa.DictionaryArray.from_arrays(random.integers(len(names), size=TAGS), names)

    start = random.integers(50_000, size=TAGS)
    columns = {
        "id": [f"bank:{number // 40}:{place}" for number, place in enumerate(start.tolist())],
        "word": labels([f"word{number}" for number in range(100)]),
        "sense": labels([f"word{number // 3}.{number % 3 + 1}" for number in range(300)]),
        "probability": random.random(TAGS, np.float32),
        "document": labels([f"wiki-{number}" for number in range(25_000)]),
        "start": start,
        "end": start + 4,
    }
    if "--graded" in sys.argv:
        senses = pa.array(["word.1", "word.2", "word.3"] * TAGS)
        weights = random.random(3 * TAGS, np.float32)
        columns["senses"] = pa.MapArray.from_arrays(range(0, 3 * TAGS + 1, 3), senses, weights)
    return pa.table(columns)


if __name__ == "__main__":
    table = made_up_tags()
    with TemporaryDirectory() as folder:
        for suffix in (".jsonl", ".csv", ".key", ".parquet"):
            times = []
            for _ in range(3):
                began = time.process_time()
                write_tags(Path(folder, f"tags{suffix}"), [table], keep_earlier=False)
                times.append(time.process_time() - began)
            print(f"{suffix:9}{min(times):.2f}")
