import numpy as np
import pytest

import wsd_dask
from wsd_dask import WsdError

pytestmark = pytest.mark.usefixtures("cluster")

WATER = ["reed", "otter", "heron", "willow", "trout", "pike"]
MONEY = ["loan", "cheque", "teller", "vault", "coin", "debt"]


class Knowing(wsd_dask.TextEncoder):
    """Knows what the labels do not: which words go together."""

    def embed(self, snippets):
        kinds = WATER, MONEY
        return np.array([[any(w in right for w in k) for k in kinds] for right in snippets.right])


def sentence(word, number=0):
    return f"We saw the bank {word} on day {number}."


def labelled():
    rows = [("firm", word) for word in MONEY[:3] * 2] + [("side", word) for word in WATER[:2]]
    return [
        {"text": sentence(word, n).replace("bank", "[bank]"), "sense": sense}
        for n, (sense, word) in enumerate(rows)
    ]


CORPUS = [sentence(word, number) for word in WATER + MONEY for number in (20, 21)]


def test_the_encoder_labels_what_the_quick_model_doubts():
    barred = [{"text": sentence("pike", n).replace("bank", "[bank]")} for n in (20, 21)]
    mined = wsd_dask.mine(labelled(), CORPUS, encoder=Knowing(), exclude=barred).instances
    taught = {each.text.split()[4]: each.sense for each in mined}
    assert len(taught) == len(mined)  # no two have the same neighbours
    assert {"heron", "willow", "trout"} <= taught.keys()
    assert "pike" not in taught
    assert all((sense == "side") == (word in WATER) for word, sense in taught.items())
    assert all(each.pattern.startswith("encoder ") for each in mined)

    student = wsd_dask.train([*labelled(), *mined])
    tags = student.predict([sentence("willow", 99), sentence("vault", 99)])
    assert [tag.sense for tag in tags] == ["side", "firm"]


def test_the_limit_holds_for_each_rare_sense():
    assert wsd_dask.mine(labelled(), CORPUS, encoder=Knowing(), limit=2).mined == 2


def test_options_of_the_other_way_are_refused(tmp_path):
    with pytest.raises(WsdError, match="--patterns is for"):
        wsd_dask.mine(labelled(), CORPUS, encoder=Knowing(), patterns=tmp_path / "patterns.csv")
