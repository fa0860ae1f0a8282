import numpy as np
import pytest
import scipy.sparse
from sklearn.feature_selection import chi2

import wsd_dask
from tests.corpora import index_in_shards, make_documents
from wsd_dask.arrays import unit_rows
from wsd_dask.contexts.batches import corpus_batches
from wsd_dask.contexts.building import build_encoder
from wsd_dask.contexts.cloze import MATES, PASSAGE_WEIGHT, WordVectors
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.second_order import select_locally
from wsd_dask.contexts.svd import leading_axes
from wsd_dask.discovery.settings import Variant
from wsd_dask.store import Store


@pytest.fixture(scope="module")
def encode(cluster, tmp_path_factory):
    """An encoder, the windows of "bank", and the store's description."""

    def build(model, shards=1, **values):
        folder = tmp_path_factory.mktemp("encoders")
        info = index_in_shards(make_documents(90), folder, shards, rows=30, columns=20)
        store, targets = Store.open(folder / "store").with_spare(folder), Targets([["bank"]], "en")
        variant = Variant(model, "cloze" if model == "cloze" else "second-order", values)
        batches, settings = corpus_batches(store.segments), variant.encoder_settings(store)
        encoder = cluster.gather(build_encoder(cluster, store, settings, batches, targets).future)
        tokens, found = batches[0].search(targets)
        return encoder, encoder.cutter(tokens)(found), info

    return build


def test_a_context_vector_is_the_idf_weighted_sum_of_word_vectors(encode):
    encoder, windows, info = encode("kmeans")
    idf = np.array([wsd_dask.info(info.store, word).idf for word in info.matrix.row_words])
    weighted = info.matrix.dense() * idf[:, None]
    expected = [sum(weighted[i] for i in ids if 0 <= i < 30) for ids in windows.words]
    np.testing.assert_allclose(
        encoder.encode(windows, 0).rows(), unit_rows(np.array(expected)), atol=1e-6
    )


def test_an_svd_that_drops_nothing_keeps_the_angles(encode):
    blocks = [e.encode(w, 0).rows() for e, w, _ in (encode("kmeans"), encode("kmeans", svd=20))]
    np.testing.assert_allclose(*(block @ block.T for block in blocks), atol=1e-5)


def test_local_dimensions_are_the_targets_own_neighbours(encode, tmp_path):
    encoder, windows, _ = encode("kmeans", dimensions="frequency", columns=5)
    near = np.bincount(windows.words[(windows.words >= 0) & (windows.words < 30)], minlength=30)
    chosen = np.sort(np.argsort(-near, kind="stable")[:5])
    square = index_in_shards(make_documents(90), tmp_path, 1, rows=30, columns=30)
    np.testing.assert_array_equal(encoder.word_vectors, square.matrix.dense()[:, chosen])


def test_chi_square_selection_ranks_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    frequency = rng.integers(1000, 2000, 200)
    near = rng.binomial(frequency, rng.uniform(0.01, 0.2, 200))
    is_near = np.repeat([1, 0], [near.sum(), (frequency - near).sum()])
    word = np.concatenate([np.repeat(np.arange(200), n) for n in (near, frequency - near)])
    scores = chi2(scipy.sparse.eye_array(200, format="csr")[word], is_near)[0]
    scores[near / frequency < near.sum() / frequency.sum()] = 0
    assert set(select_locally(near, frequency, 20, True)) == set(np.argsort(-scores)[:20])


@pytest.mark.parametrize("columns", [12, 200])
def test_leading_axes_are_singular_vectors(columns):
    matrix = np.random.default_rng(0).standard_normal((400, columns)) * 0.7 ** np.arange(columns)
    values, axes = leading_axes(matrix.T @ matrix, 5)
    _, expected, vectors = np.linalg.svd(matrix)
    np.testing.assert_allclose(values, expected[:5], rtol=1e-4)
    np.testing.assert_allclose(np.abs(vectors[:5] @ axes), np.eye(5), atol=1e-3)


def test_cloze_shortcuts_equal_the_plain_regression(encode):
    encoder, windows, _ = encode("cloze")
    features = WordVectors(encoder.vocabulary, encoder.topical, encoder.positional).features(
        windows
    )
    alone = unit_rows(features @ encoder.weights + encoder.bias)
    apart = np.abs(np.subtract.outer(*[np.arange(len(windows))] * 2))
    mates = (windows.passage[:, None] == windows.passage) & (apart > 0) & (apart <= MATES)
    assert mates.any()
    expected = unit_rows(
        alone + PASSAGE_WEIGHT * unit_rows(mates * np.maximum(alone @ alone.T, 0) ** 2 @ alone)
    )
    np.testing.assert_allclose(encoder.encode(windows, 0).rows(), expected, atol=1e-4)


def test_the_cloze_encoder_does_not_depend_on_the_sharding(encode):
    (one, windows, _), (three, _, _) = encode("cloze"), encode("cloze", shards=3)
    assert len(one.topical) > 30  # words beyond the matrix have vectors too
    np.testing.assert_array_equal(one.topical, three.topical)
    vectors = one.vectors(windows), three.vectors(windows)
    np.testing.assert_allclose(*(each @ each.T for each in vectors), atol=1e-3)
