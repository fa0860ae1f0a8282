"""The tokenizers by themselves: speed in bulk, the delay on one sentence, and memory.

    python benchmarks/tokenizing.py DATA

DATA holds ``wikipedia/train`` and ``peoples-daily-2020``. Times are CPU seconds, best of five.
"""

import resource
import sys
import time
from itertools import islice
from pathlib import Path
from timeit import repeat

import pyarrow as pa
from cases import CHINESE_SHARD, ENGLISH_SHARD, texts

from wsd_dask.contexts.occurrences import Targets, find
from wsd_dask.language import get_language

SENTENCES = {
    "en": "We sat on the bank of the river, and watched the boats go by.",
    "zh": "他还没有去银行还钱，因为今天的行程太长了。",
}
LONG_DOCUMENT_BYTES = 40_000_000


def best(function, number=1):
    return min(repeat(function, timer=time.process_time, number=number, repeat=5)) / number


def report_speed(code, documents):
    language, column = get_language(code), pa.array(documents, pa.large_string())
    seconds = best(lambda: language.tokenize(column))
    print(f"{code}: {column.nbytes / 1e6 / seconds:.1f} MB/s on {column.nbytes / 1e6:.0f} MB")
    words = language.tokenize(column).words.to_pylist()
    for count in (1, 5000):
        targets = Targets([["bank"], ["银行"], *([word] for word in words[1:count])], code)

        def search(targets=targets):
            find(language.tokenize(pa.array([SENTENCES[code]], pa.large_string())), targets)

        print(f"{code}: one sentence, {count:,} targets: {best(search, 200) * 1e3:.2f} ms")


def report_memory(documents):
    text = "\n".join(documents)
    document = pa.array([text * (LONG_DOCUMENT_BYTES // len(text.encode()) + 1)], pa.large_string())
    get_language("zh").tokenize(document)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(f"zh: one document of {document.nbytes / 1e6:.0f} MB: {peak / 1e6:.0f} MB at the peak")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    chinese = list(islice(texts(data / CHINESE_SHARD), 500))
    report_speed("zh", chinese)
    report_memory(chinese)
    report_speed("en", list(islice(texts(data / ENGLISH_SHARD), 1000)))
