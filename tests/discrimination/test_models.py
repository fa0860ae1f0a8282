import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.cluster import KMeans as ReferenceKMeans
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.mixture import GaussianMixture

from wsd_dask.contexts.blocks import Bags, Vectors
from wsd_dask.discrimination.em import classify, posteriors, run_em
from wsd_dask.discrimination.kmeans import KMeans
from wsd_dask.discrimination.methods import Method, fit_runs, seed_gaussian
from wsd_dask.discrimination.naive_bayes import NaiveBayes
from wsd_dask.discrimination.rounds import run_here, run_in_rounds
from wsd_dask.discrimination.seeding import group_by_average_cosine

COVARIANCES = {"diagonal": "diag", "tied": "tied", "full": "full"}


def points(seed=0, spread=1.0):
    """Three overlapping clouds, far enough from the origin to ruin naive float32 variances."""
    rng = np.random.default_rng(seed)
    clouds = rng.normal(0, 1.5, (3, 6))[np.arange(600) % 3]
    return (300 + clouds + spread * rng.standard_normal((600, 6))).astype(np.float32)


def blocks_of(x, count=3):
    return [Vectors.centre(part.copy()) for part in np.array_split(x, count)]


def bags(seed=0):
    rng = np.random.default_rng(seed)
    return rng.integers(-1, 15, (120, 8)) + 9 * (np.arange(120) % 2)[:, None]


def run(procedure, blocks):
    return run_here(procedure, blocks).value


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("senses", [2, 3])
def test_each_kmeans_restart_agrees_with_scikit_learn(seed, senses):
    x = points(seed)
    starts = x[:12].reshape(-1, senses, 6)
    fit = run(run_em(KMeans.at(starts)), blocks_of(x))
    labels = classify(fit.mixture, blocks_of(x, 1)[0])
    for restart, start in enumerate(starts):
        reference = ReferenceKMeans(senses, init=start, n_init=1, tol=0).fit(x.astype(float))
        np.testing.assert_allclose(
            fit.mixture.means[restart], reference.cluster_centers_, atol=1e-3
        )
        np.testing.assert_array_equal(labels[restart], reference.labels_)
        assert -fit.objective[restart] * len(x) == pytest.approx(reference.inertia_, rel=1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("covariance", COVARIANCES)
def test_the_gaussian_agrees_with_scikit_learn(covariance):
    x = points().astype(float)
    blocks = blocks_of(points())
    start = run(seed_gaussian(x[None, :3], covariance), blocks)
    nearest = pairwise_distances(x, x[:3]).argmin(axis=1)
    np.testing.assert_allclose(start.priors[0], np.bincount(nearest) / len(x))
    covariances = start.covariances[0, 0] if covariance == "tied" else start.covariances[0]
    precisions = 1 / covariances if covariance == "diagonal" else np.linalg.inv(covariances)
    settings = {
        "covariance_type": COVARIANCES[covariance],
        "reg_covar": 0,
        "weights_init": start.priors[0],
        "means_init": start.means[0],
        "precisions_init": precisions
        if covariance == "diagonal"
        else (precisions + precisions.mT) / 2,
    }
    fit = run(run_em(start), blocks)
    same_steps = GaussianMixture(3, max_iter=fit.iterations[0], tol=0, **settings).fit(x)
    np.testing.assert_allclose(fit.mixture.means[0], same_steps.means_, atol=1e-3)
    assert fit.objective[0] == pytest.approx(same_steps.lower_bound_, abs=1e-4)
    probabilities = posteriors(fit.mixture, blocks_of(points(), 1)[0])[0].T
    np.testing.assert_allclose(probabilities, same_steps.predict_proba(x), atol=1e-3)
    assert fit.mixture.size == same_steps._n_parameters() + 1  # the paper counts every prior
    assert fit.objective[0] >= GaussianMixture(3, **settings).fit(x).lower_bound_ - 1e-4


@pytest.mark.parametrize("smoothing", [0.0, 0.01])
def test_naive_bayes_follows_the_equations(smoothing):
    contexts = [{word for word in row if 0 <= word < 22} for row in bags()]
    words = sorted(set().union(*contexts))
    start = NaiveBayes.at_random(np.array(words), 2, [7], smoothing)
    prior = [0.5, 0.5]
    likelihood = [dict(zip(words, np.exp(row), strict=True)) for row in start.log_likelihoods[0]]
    for _ in range(4):
        joint = [
            [prior[k] * np.prod([likelihood[k][v] for v in c]) for k in (0, 1)] for c in contexts
        ]
        h = [[each / sum(row) for each in row] for row in joint]
        for k in (0, 1):
            uses = {
                v: smoothing + sum(h[i][k] for i, c in enumerate(contexts) if v in c) for v in words
            }
            likelihood[k] = {v: count / sum(uses.values()) for v, count in uses.items()}
            prior[k] = sum(row[k] for row in h) / len(contexts)

    blocks = [Bags.of(part, 22) for part in np.array_split(bags(), 30)]
    fitted = run(run_em(start, max_iterations=4), blocks).mixture
    np.testing.assert_allclose(fitted.priors[0], prior)
    expected = [list(row.values()) for row in likelihood]
    np.testing.assert_allclose(np.exp(fitted.log_likelihoods[0]), expected, atol=1e-12)


def test_naive_bayes_ignores_words_that_training_did_not_see():
    fitted = run(fit_runs(Method("nb-local", 2, (0,))), [Bags.of(bags(), 99)]).clustering
    with_unseen = np.column_stack([bags(), np.full(120, 50)])
    probabilities = (fitted.probabilities(Bags.of(words, 99)) for words in (bags(), with_unseen))
    np.testing.assert_array_equal(*probabilities)


@pytest.mark.parametrize("model", ["kmeans", "bayes", *COVARIANCES])
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_never_falls(model, seed):
    x = points(seed, spread=2)
    if model == "bayes":
        blocks = [Bags.of(bags(seed), 22)]
        mixture = NaiveBayes.at_random(blocks[0].informants, 3, [1, 2], 0.01)
    else:
        blocks, mixture = blocks_of(x), KMeans.at(x[:8].reshape(2, 4, 6))
        if model != "kmeans":
            mixture = run(seed_gaussian(mixture.means, model), blocks)
    objectives = []
    for _ in range(25):
        fit = run(run_em(mixture, max_iterations=1), blocks)
        mixture = fit.mixture
        objectives.append(fit.objective)
    assert np.diff(objectives, axis=0).min() > -1e-5
    assert (objectives[-1] > objectives[0]).all()


@pytest.mark.parametrize("model", ["kmeans", "gaussian", "cloze"])
@pytest.mark.parametrize("senses", [None, 3])
def test_identical_contexts_give_finite_probabilities(model, senses):
    block = Vectors.centre(np.ones((20, 4), np.float32))
    clustering = run(fit_runs(Method(model, senses, (0, 1))), [block]).best()
    np.testing.assert_allclose(clustering.probabilities(block).sum(axis=1), 1, atol=1e-5)


def test_gaussian_runs_from_the_same_clusters_are_fitted_once():
    blocks, seeds = blocks_of(points() - 300), tuple(range(8))
    together = run(fit_runs(Method("gaussian", 2, seeds)), blocks)
    alone = [run(fit_runs(Method("gaussian", 2, (seed,))), blocks).objective[0] for seed in seeds]
    assert together.computed < 1
    np.testing.assert_allclose(together.objective, alone, rtol=1e-6)


def test_rounds_on_a_cluster_give_what_one_process_gives(cluster):
    method = Method("gaussian", 3, (0, 1))
    data = {seed: blocks_of(points(seed)) for seed in range(2)}
    jobs = {key: (fit_runs(method), [*map(cluster.share, blocks)]) for key, blocks in data.items()}
    jobs["too few"] = fit_runs(method), [cluster.share(blocks_of(points()[:2], 1)[0])]
    outcomes = run_in_rounds(cluster, jobs)
    assert "only 2" in outcomes["too few"].failure
    for key, blocks in data.items():
        expected = run(fit_runs(method), blocks).clustering.mixture.means
        np.testing.assert_array_equal(outcomes[key].value.clustering.mixture.means, expected)


def test_group_average_clustering_agrees_with_scikit_learn():
    x = points()[:40].astype(float) - 300
    reference = AgglomerativeClustering(4, metric="cosine", linkage="average").fit_predict(x)
    assert adjusted_rand_score(group_by_average_cosine(x, 4), reference) == 1


def test_silhouettes_choose_the_true_number():
    chosen = run(fit_runs(Method("kmeans", None, (0, 1))), blocks_of(points(spread=0.2) - 300))
    assert chosen.clustering.mixture.shape == (2, 3)
