import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from wsd_dask.identification.logistic import PRIOR_VARIANCE, fit, vector_length


@pytest.mark.parametrize("seed", range(3))
def test_equals_scikit_learn(seed):
    random = np.random.default_rng(seed)
    count, values = 120, np.array([1.0, 0.5, 2.0])
    keys = (random.integers(0, 9, (count, 3)) * [1, 10, 100]).astype(np.uint64)  # 0 is absent
    dense, weight = random.normal(size=(count, 4)), random.uniform(0.2, 3, count)
    sense = (keys[:, 0].astype(int) + (dense[:, 0] > 0) + (random.random(count) < 0.2)) % 3
    fitted = fit(keys, values, dense, np.zeros((count, 3)), sense, weight)

    present = keys[..., None] == fitted.keys
    matrix = np.hstack([(present * values[:, None]).sum(1), dense * vector_length(4)])
    oracle = LogisticRegression(C=PRIOR_VARIANCE, fit_intercept=False, tol=1e-9, max_iter=5000)
    oracle.fit(matrix, sense, sample_weight=weight)
    ours = softmax(present.sum(1) @ fitted.weights + dense @ fitted.dense, axis=1)
    np.testing.assert_allclose(ours, oracle.predict_proba(matrix), atol=5e-3)
