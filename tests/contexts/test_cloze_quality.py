"""A floor for the default encoder on real text, where topics alone do not tell words apart."""

import json

import wsd_dask
from tests.corpora import write_jsonl
from wsd_dask.api.demo import write_speeches

PAIRS = "treaty-tax\nnavy-schools\nprices-citizens\nlands-revenue\ncourts-farmers\nvessels-children"


def test_cloze_tells_the_halves_of_pseudowords_apart_in_speeches(cluster, tmp_path):
    write_speeches(tmp_path / "speeches.jsonl")
    speeches = list(map(json.loads, (tmp_path / "speeches.jsonl").read_text("utf-8").splitlines()))
    train = write_jsonl(tmp_path / "train.jsonl", [s for n, s in enumerate(speeches) if n % 4])
    test = write_jsonl(tmp_path / "test.jsonl", speeches[::4])
    (pairs := tmp_path / "pairs.txt").write_text(PAIRS)
    (cloze,) = wsd_dask.pseudowords(train, test, pairs=pairs, model="cloze", runs=2).summary
    assert cloze.balanced_accuracy > 0.9  # chance is 0.5
