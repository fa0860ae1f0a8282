"""K-means and the Gaussian against scikit-learn, from the same start, on real pseudowords.

    python benchmarks/likelihood.py STORE PAIRS

Both solutions are scored by scikit-learn, in double precision.
"""

import argparse
import tempfile

import numpy as np
from sklearn import cluster as reference
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.mixture import GaussianMixture

from wsd_dask.cluster import connect
from wsd_dask.contexts.batches import corpus_batches
from wsd_dask.contexts.building import build_encoder
from wsd_dask.contexts.occurrences import Targets
from wsd_dask.contexts.windows import Windows
from wsd_dask.discovery.settings import Variant
from wsd_dask.discrimination.em import run_em
from wsd_dask.discrimination.kmeans import KMeans
from wsd_dask.discrimination.methods import seed_gaussian
from wsd_dask.discrimination.rounds import run_here
from wsd_dask.discrimination.seeding import group_average_means
from wsd_dask.formats.lists import read_pairs
from wsd_dask.options.cluster import ClusterOptions
from wsd_dask.store import Store


def compare(block):
    """Our mean squared distance and theirs; then our mean log likelihood and theirs."""

    def run(procedure):
        return run_here(procedure, [block]).value

    x = block.matrix + block.origin
    seeds = run(group_average_means(len(x), 2, [0]))
    means = run(run_em(KMeans.at(seeds))).mixture.means
    theirs = reference.KMeans(2, init=seeds[0], n_init=1).fit(x)
    distances = (
        (pairwise_distances_argmin_min(x, means[0])[1] ** 2).mean(),
        theirs.inertia_ / len(x),
    )

    start = run(seed_gaussian(means, "diagonal"))
    ours = run(run_em(start)).mixture
    model = GaussianMixture(
        2,
        covariance_type="diag",
        reg_covar=1e-10,
        init_params="random_from_data",
        weights_init=start.priors[0],
        means_init=start.means[0],
        precisions_init=1 / start.covariances[0],
    )
    their_likelihood = model.fit(x).score(x)
    model.weights_, model.means_ = ours.priors[0], ours.means[0]
    model.precisions_cholesky_ = 1 / np.sqrt(ours.covariances[0])
    return *distances, model.score(x), their_likelihood


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("store")
    parser.add_argument("pairs")
    arguments = parser.parse_args()
    pairs = tuple(read_pairs(arguments.pairs))
    with tempfile.TemporaryDirectory() as spare, connect(ClusterOptions(), small=True) as cluster:
        store = Store.open(arguments.store).with_spare(spare)
        batches, targets = corpus_batches(store.segments), Targets(pairs, store.language, True)
        settings = Variant("gaussian", "second-order", {}).encoder_settings(store, pairs)
        encoder = cluster.gather(build_encoder(cluster, store, settings, batches, targets).future)
    windows = [[] for _ in pairs]
    for tokens, found in (batch.search(targets) for batch in batches):
        cut = encoder.cutter(tokens)
        for target, parts in enumerate(windows):
            parts.append(cut(found[found.target == target]))
    print("| Pseudoword | Squared distance | scikit-learn | Log likelihood | scikit-learn |")
    print("|---|--:|--:|--:|--:|")
    for target, pair in enumerate(pairs):
        figures = compare(encoder.encode(Windows.concatenate(windows[target]), target))
        print("| {} | {:.7f} | {:.7f} | {:.4f} | {:.4f} |".format("-".join(pair), *figures))


if __name__ == "__main__":
    main()
