import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wsd_dask.discrimination.products import projections, quadratic_forms, weighted_sums

shapes = st.tuples(st.integers(1, 70), st.sampled_from([1, 7, 3000]), st.integers(1, 3))


def arrays(shape):
    contexts, dimensions, components = shape
    random = np.random.default_rng(shape)
    vectors = random.standard_normal((contexts, dimensions), np.float32)
    return vectors, random.standard_normal((2, components, dimensions), np.float32), random


@given(shapes)
def test_projections_and_forms_equal_matrix_products(shape):
    vectors, weights, _ = arrays(shape)
    np.testing.assert_allclose(projections(vectors, weights), weights @ vectors.T, atol=2e-3)
    expected = weights[0] @ vectors.T + weights[1] @ (vectors**2).T
    np.testing.assert_allclose(quadratic_forms(vectors, *weights), expected, atol=2e-3)


@given(shapes)
def test_weighted_sums_equal_matrix_products(shape):
    vectors, weights, random = arrays(shape)
    shares = np.maximum(random.standard_normal((*weights.shape[:2], len(vectors))), 0)
    expected = shares @ vectors, shares @ vectors**2
    np.testing.assert_allclose(weighted_sums(vectors, shares, squares=True), expected, atol=1e-3)
    np.testing.assert_allclose(weighted_sums(vectors, shares), expected[:1], atol=1e-3)
