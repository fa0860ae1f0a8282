"""How long `Model.predict` takes on one sentence, and on many at once.

python benchmarks/predict.py MODEL SENTENCE
"""

import argparse
import time
from statistics import median

import wsd_dask as wsd

CALLS, BATCH = 500, 5_000


def seconds(model, texts):
    started = time.perf_counter()
    model.predict(texts)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("sentence")
    arguments = parser.parse_args()
    model = wsd.load(arguments.model)
    print(model.predict(arguments.sentence))
    # No two texts are the same, so that nothing can be answered from a cache.
    texts = [f"{arguments.sentence} ({number})" for number in range(BATCH)]
    alone = median(seconds(model, [text]) for text in texts[:CALLS])
    together = median(seconds(model, texts) for _ in range(3)) / BATCH
    print(f"One sentence a call: {1000 * alone:.2f} ms")
    print(f"In a batch of {BATCH:,}: {1000 * together:.3f} ms a sentence")


if __name__ == "__main__":
    main()
