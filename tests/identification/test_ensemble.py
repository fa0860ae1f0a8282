import random
from collections import Counter
from math import log

import numpy as np
import pytest
from scipy.special import softmax

from wsd_dask.formats.records import Instance
from wsd_dask.identification.ensemble import WINDOWS, Ensemble
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.keyed_tokens import KeyedTokens
from wsd_dask.identification.training import train_ensemble

TAGS = {"山": "n", "水": "n", "书": "n", "走": "v", "看": "v", "的": "u", "，": "，", "背": "v"}
CONTENT = set("山水书走看背")


def instance(text, sense=None, at=None):
    at = text.index("背") if at is None else at
    return Instance(text, "背", text, at, at + 1, sense, tuple(text), tuple(map(TAGS.get, text)))


def trained(cluster, instances, smoothing, uniform=True):
    inventory = Inventory.of(instances, "zh")
    return train_ensemble(cluster, instances, inventory, smoothing=smoothing, uniform=uniform)


def located(model, instances):
    ((_, tokens, occurrences),) = model.inventory.located(instances)
    return KeyedTokens(tokens, "zh"), occurrences


def test_worked_example(cluster):
    """The example in docs/methods-identification.md."""
    examples = [instance("背书", "bei4"), instance("背书", "bei4"), instance("背水", "bei1")]
    model = trained(cluster, examples, smoothing=0.5)
    posteriors = np.exp(model.log_posteriors(*located(model, [instance("背水")])))[:, 0, 1]
    # bei1 has 5 feature counts and bei4 10, over 8 distinct features.
    shared, own = (1.5 / 9) / (2.5 / 14), (1.5 / 9) / (0.5 / 14)
    narrow, wide = shared**4 * own**7, shared**4 * own**5
    np.testing.assert_allclose(posteriors / (1 - posteriors), [narrow, *[wide] * 6], rtol=1e-4)


def features(each, window):
    """Table 1, written out."""
    words = {j - each.start: word for j, word in enumerate(each.text)}
    near = {j: word for j, word in words.items() if abs(j) <= window}
    found = {("content", word): 1 for j, word in near.items() if j and word in CONTENT}
    found |= {("at", j, word): 3 for j, word in words.items() if abs(j) <= 3}
    for pair in ((near[j - 1], near[j]) for j in near if j - 1 in near):
        found["bigram", *pair] = 1 if window > 3 else 3
        found["tags", *map(TAGS.get, pair)] = 1
    return found


@pytest.mark.parametrize(("smoothing", "uniform"), [(0.001, True), (0.1, False)])
def test_equals_the_equations_written_out(cluster, smoothing, uniform):
    dice = random.Random(1)

    def draw():
        before, after = ("".join(dice.choices([*TAGS], k=dice.randrange(20))) for _ in "ab")
        return instance(f"{before}背{after}", dice.choice("aaaabbc"), len(before))

    training, test = [draw() for _ in range(40)], [draw() for _ in range(60)]
    model = trained(cluster, training, smoothing, uniform)
    (senses,) = model.inventory.senses
    expected = np.zeros((len(WINDOWS), len(test), len(senses)))
    for member, window in enumerate(WINDOWS):
        known = {feature for each in training for feature in features(each, window)}
        for k, sense in enumerate(senses):
            own = [each for each in training if each.sense == sense]
            counts = Counter(feature for each in own for feature in features(each, window))
            total = counts.total() + smoothing * len(known)
            for row, each in enumerate(test):
                expected[member, row, k] = log(1 if uniform else len(own)) + sum(
                    weight * log((counts[feature] + smoothing) / total)
                    for feature, weight in features(each, window).items()
                    if feature in known
                )
    posteriors = np.exp(model.log_posteriors(*located(model, test)))
    np.testing.assert_allclose(posteriors, softmax(expected, axis=2), atol=1e-4)


def test_the_majority_wins_and_log_posteriors_break_ties(monkeypatch):
    a, b, c, sure_c = [0.4, 0.3, 0.3], [0.2, 0.6, 0.2], [0.3, 0.3, 0.4], [1e-6, 1e-6, 1]
    members = np.array([[a] * 4 + [sure_c] * 3, [a] * 3 + [b] * 3 + [sure_c], [c] * 7])
    monkeypatch.setattr(Ensemble, "log_posteriors", lambda *_: np.log(members.swapaxes(0, 1)))
    senses, probabilities = Ensemble(None, [], None).decide(None, None)
    assert senses.tolist() == [0, 1, 2]
    np.testing.assert_allclose(probabilities, members.mean(1))
