"""EM's products of a few components with many contexts.

BLAS first copies the contexts into a layout of its own, which with few components takes longer than
the arithmetic. These loops read the contexts where they lie, four at a time so that each parameter
that is loaded serves four of them. Shapes: M components, n contexts, d dimensions.
"""

import numpy as np

from wsd_dask.arrays import Floats, kernel

_NEGLIGIBLE = 1e-10
_TILE_CELLS = 1 << 16  # of the contexts, which stay in the cache while each component takes its own


def projections(vectors: Floats, directions: Floats) -> Floats:
    """(R, K, n) from directions (R, K, d)."""
    flat = directions.reshape(-1, vectors.shape[1])
    return _projections(vectors, flat).reshape(*directions.shape[:2], len(vectors))


@kernel
def _projections(vectors: Floats, directions: Floats) -> Floats:
    last = len(vectors) - 1
    products = np.empty((len(directions) + 1, last + 4), np.float32)
    for i in range(0, last + 1, 4):
        a, b = vectors[i], vectors[min(i + 1, last)]
        c, d = vectors[min(i + 2, last)], vectors[min(i + 3, last)]
        for m in range(0, len(directions), 2):
            u, v = directions[m], directions[min(m + 1, len(directions) - 1)]
            ua = ub = uc = ud = va = vb = vc = vd = np.float32(0)
            for j in range(len(u)):
                ua, ub = ua + u[j] * a[j], ub + u[j] * b[j]
                uc, ud = uc + u[j] * c[j], ud + u[j] * d[j]
                va, vb = va + v[j] * a[j], vb + v[j] * b[j]
                vc, vd = vc + v[j] * c[j], vd + v[j] * d[j]
            of_u, of_v = products[m], products[m + 1]
            of_u[i], of_u[i + 1], of_u[i + 2], of_u[i + 3] = ua, ub, uc, ud
            of_v[i], of_v[i + 1], of_v[i + 2], of_v[i + 3] = va, vb, vc, vd
    return products[:-1, : last + 1]


@kernel
def quadratic_forms(vectors: Floats, linear: Floats, quadratic: Floats) -> Floats:
    """(M, n): ``linear @ x + quadratic @ x**2`` for each vector."""
    last = len(vectors) - 1
    forms = np.empty((len(linear), last + 4), np.float32)
    for i in range(0, last + 1, 4):
        a, b = vectors[i], vectors[min(i + 1, last)]
        c, d = vectors[min(i + 2, last)], vectors[min(i + 3, last)]
        for m in range(len(linear)):
            first, second = linear[m], quadratic[m]
            of_a = of_b = of_c = of_d = np.float32(0)
            for j in range(len(first)):
                of_a += (first[j] + second[j] * a[j]) * a[j]
                of_b += (first[j] + second[j] * b[j]) * b[j]
                of_c += (first[j] + second[j] * c[j]) * c[j]
                of_d += (first[j] + second[j] * d[j]) * d[j]
            forms[m, i], forms[m, i + 1], forms[m, i + 2], forms[m, i + 3] = of_a, of_b, of_c, of_d
    return forms[:, : last + 1]


def weighted_sums(
    vectors: Floats, responsibilities: Floats, *, squares: bool = False
) -> tuple[Floats, ...]:
    """From weights (R, K, n), the sums (R, K, d) of the vectors, and if asked of their squares."""
    weights = np.ascontiguousarray(responsibilities, np.float32).reshape(-1, len(vectors))
    sums = _weighted_sums(vectors, weights, squares)
    return tuple(sums.reshape(len(sums), *responsibilities.shape[:2], vectors.shape[1]))


@kernel
def _weighted_sums(vectors: Floats, weights: Floats, with_squares: bool) -> Floats:
    """Most contexts belong almost wholly to one component, and the others pass over them."""
    totals = np.zeros((1 + with_squares, len(weights), vectors.shape[1]), np.float32)
    tile = max(4, _TILE_CELLS // vectors.shape[1])
    rows, shares = np.zeros(tile + 4, np.int64), np.zeros(tile + 4, np.float32)
    for start in range(0, len(vectors), tile):
        for m in range(len(weights)):
            count = 0
            for row in range(start, min(start + tile, len(vectors))):
                rows[count], shares[count] = row, weights[m, row]
                count += weights[m, row] > _NEGLIGIBLE
            rows[count : count + 4], shares[count : count + 4] = start, 0
            sums, squares = totals[0, m], totals[-1, m]
            for i in range(0, count, 4):
                a, b = vectors[rows[i]], vectors[rows[i + 1]]
                c, d = vectors[rows[i + 2]], vectors[rows[i + 3]]
                of_a, of_b, of_c, of_d = shares[i], shares[i + 1], shares[i + 2], shares[i + 3]
                for j in range(len(sums)):
                    xa, xb, xc, xd = a[j], b[j], c[j], d[j]
                    wa, wb, wc, wd = of_a * xa, of_b * xb, of_c * xc, of_d * xd
                    sums[j] += wa + wb + wc + wd
                    if with_squares:
                        squares[j] += wa * xa + wb * xb + wc * xc + wd * xd
    return totals
