"""What a model folder holds, and what happens when it is damaged."""

import json
import random
import re
import shutil

import pytest

import wsd_dask
from tests.corpora import make_documents, write_jsonl

SECRETS = ["hunter2xyz", "4111111111111111"]
TEXTS = [each["text"] for each in make_documents(9, seed=1)]


@pytest.fixture(scope="module")
def corpus(cluster, tmp_path_factory):
    secret = {
        "id": "mail",
        "text": "My password is {} and my card {}, yes {}.".format(*SECRETS, SECRETS[1]),
    }
    return write_jsonl(tmp_path_factory.mktemp("in") / "corpus.jsonl", [*make_documents(), secret])


@pytest.fixture(scope="module")
def saved(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    wsd_dask.discover(corpus, "bank", output=folder)
    return folder


def holds(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("model", ["cloze", "nb-local", "nb-global", "kmeans"])
def test_a_discovered_model_holds_no_store_and_no_rare_word(corpus, tmp_path, model):
    wsd_dask.discover(corpus, "bank", output=tmp_path, model=model, senses=2)
    assert holds(tmp_path, "guitar")
    assert not any(holds(tmp_path, secret) for secret in SECRETS)
    assert not list(tmp_path.rglob("zarr.json"))


def test_nor_does_a_trained_one(corpus, tmp_path):
    instances = [
        {**each, "word": "bank", "start": at, "end": at + 4, "sense": each["id"].split("-")[0]}
        for each in make_documents(40, seed=2)
        if (at := each["text"].find("bank")) > 0
    ]
    labelled = write_jsonl(tmp_path / "labelled.jsonl", instances)
    wsd_dask.train(labelled, corpus=corpus, output=tmp_path / "model")
    assert holds(tmp_path / "model", "guitar")
    assert not any(holds(tmp_path / "model", secret) for secret in SECRETS)
    assert not list(tmp_path.rglob("zarr.json"))


def test_any_changed_digit_of_the_description_is_noticed(saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "copy")
    text = (saved / "model.json").read_text()
    for digit in random.Random(0).sample(list(re.finditer(r"\d", text)), 40):
        other = str((int(digit[0]) + 1) % 10)
        (folder / "model.json").write_text(text[: digit.start()] + other + text[digit.end() :])
        with pytest.raises(wsd_dask.WsdError, match=r"damaged|format version"):
            wsd_dask.load(folder)


def test_a_flipped_bit_in_the_arrays_never_changes_a_tag(saved, tmp_path):
    folder, expected = (
        shutil.copytree(saved, tmp_path / "copy"),
        wsd_dask.load(saved).predict(TEXTS),
    )
    archive = folder / json.loads((folder / "model.json").read_text())["arrays"]
    whole, chance, refused = archive.read_bytes(), random.Random(0), 0
    for at in [*chance.sample(range(len(whole)), 30), *range(len(whole) - 120, len(whole))]:
        archive.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        try:
            assert wsd_dask.load(folder).predict(TEXTS) == expected
        except wsd_dask.WsdError:
            refused += 1
    assert refused >= 30


def test_another_word_into_the_same_folder_keeps_the_earlier_result(corpus, tmp_path):
    for word in ("bank", "coin"):
        wsd_dask.discover(corpus, word, output=tmp_path / "senses")
    assert wsd_dask.load(tmp_path / "senses").words == ["coin"]
    assert wsd_dask.load(tmp_path / "senses.~1~").words == ["bank"]


def test_a_failed_job_leaves_the_earlier_result_whole(corpus, saved, tmp_path, monkeypatch):
    def full(*arguments, **keywords):
        raise OSError(28, "No space left on device")

    folder = shutil.copytree(saved, tmp_path / "senses")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr("numpy.savez", full)
    with pytest.raises((OSError, wsd_dask.WsdError)):
        wsd_dask.discover(corpus, "coin", output=folder)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


def test_names_saved_in_gbk(cluster, tmp_path):
    wsd_dask.discover(
        ["我在银行存钱。", "他去银行取钱。"], "银行", language="zh", output=tmp_path, senses=1
    )
    (tmp_path / "senses.csv").write_bytes("sense,name\n银行.1,钱\n".encode("gbk"))
    assert [tag.sense for tag in wsd_dask.load(tmp_path).predict("这家银行")] == ["钱"]
