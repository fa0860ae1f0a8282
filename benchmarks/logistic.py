"""Why the linear model has an optimizer and a softmax of its own: SciPy's, timed beside them.

    python benchmarks/logistic.py DATA

DATA holds labelled/g2pl.
"""

import argparse
import subprocess
import sys
import time
import timeit
from pathlib import Path

import numpy as np
import scipy.optimize
import scipy.sparse
from scipy.special import log_softmax, softmax
from threadpoolctl import threadpool_limits

from wsd_dask.arrays import groups_of
from wsd_dask.formats.labelled import read_instances
from wsd_dask.identification import linear, logistic
from wsd_dask.identification.examples import examples_of
from wsd_dask.identification.inventory import Inventory

WORDS = 30


def by_scipy(keys, values, vectors, offsets, sense, weight):
    """The same loss over the features' weights, by L-BFGS-B to the same size of gradient."""
    rows, columns = np.nonzero(keys)
    distinct, numbers = np.unique(keys[rows, columns], return_inverse=True)
    cells = values[columns].astype(float), (rows, numbers)
    matrix = scipy.sparse.csr_array(cells, shape=(len(keys), len(distinct)))
    transposed, truth = matrix.T, sense[:, None] == np.arange(offsets.shape[1])

    def loss(flat):
        weights = flat.reshape(len(distinct), -1)
        logs = log_softmax(offsets + matrix @ weights, axis=1)
        gradient = transposed @ (weight[:, None] * (np.exp(logs) - truth))
        value = flat @ flat / (2 * logistic.PRIOR_VARIANCE) - weight @ logs[truth]
        return value, gradient.ravel() + flat / logistic.PRIOR_VARIANCE

    start = np.zeros(len(distinct) * offsets.shape[1])
    options = {"gtol": np.sqrt(1e-6 * len(keys))}  # of its largest entry, which is more lenient
    return scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)


def seconds(function):
    return min(timeit.Timer(function, timer=time.process_time).repeat(3, 1))


def import_seconds():
    code = "import numpy, time; t = time.process_time(); import scipy.special; "
    return float(
        subprocess.check_output([sys.executable, "-c", f"{code}print(time.process_time() - t)"])
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    instances = read_instances([parser.parse_args().data / "labelled" / "g2pl" / "train.sent"])
    words = sorted({each.word for each in instances})[:WORDS]
    instances = [each for each in instances if each.word in words]
    inputs = linear.Inputs.of(Inventory.of(instances, "zh"))
    examples, problems = examples_of(instances, inputs), []
    for word, rows in groups_of(examples.target):
        own = examples[rows]
        offsets = own.phrase_votes[:, : inputs.inventory.widths[word]]
        problems.append(
            (own.keys, inputs.features.weights, own.vectors, offsets, own.sense, own.weight)
        )
    for name, fit in {"own optimizer": logistic.fit, "SciPy's L-BFGS-B": by_scipy}.items():
        print(f"{name}: {seconds(lambda fit=fit: [fit(*each) for each in problems]):.2f} s")

    scores, widths, targets = np.zeros((10, 7)), np.array([3]), np.zeros(10, np.int64)
    ways = {
        "own softmax": lambda: linear._choose(scores, widths, targets),
        "SciPy's softmax": lambda: softmax(
            np.where(np.arange(7) < widths[targets, None], scores, -np.inf), axis=1
        ).argmax(1),
    }
    for name, way in ways.items():
        print(f"{name}: {seconds(lambda way=way: [way() for _ in range(1000)]) * 1e3:.1f} µs")
    print(f"importing scipy.special: {import_seconds():.2f} s")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
