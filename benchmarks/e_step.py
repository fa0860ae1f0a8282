"""The E-step's weights and likelihood, against the SciPy calls that could replace them.

python benchmarks/e_step.py
"""

from time import process_time
from timeit import repeat

import numpy as np
from scipy.special import logsumexp, softmax

from wsd_dask.discrimination.em import _weigh

if __name__ == "__main__":
    joint = 30 * np.random.default_rng(0).standard_normal((10, 2, 5000))
    calls = lambda: _weigh(joint), lambda: (softmax(joint, 1), logsumexp(joint, 1).sum(1))
    ours, theirs = (min(repeat(call, timer=process_time, number=20, repeat=5)) for call in calls)
    print(f"SciPy takes {theirs / ours:.1f}× as long.")
