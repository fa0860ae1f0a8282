import shutil
from unittest.mock import Mock

import numpy as np
import pytest

from tests.corpora import make_documents
from wsd_dask.arrays import unit_rows
from wsd_dask.errors import WsdError
from wsd_dask.pretrained import checkpoint
from wsd_dask.pretrained.checkpoint import Checkpoint
from wsd_dask.pretrained.choosing import check_encoder
from wsd_dask.pretrained.pieces import HIDDEN
from wsd_dask.pretrained.substitutes import prompt_for

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
network = pytest.importorskip("wsd_dask.pretrained.network")

TEXTS = [each["text"].partition("bank") for each in make_documents(40) if "bank" in each["text"]]


@pytest.mark.parametrize("in_integers", [False, True])
def test_it_reads_and_guesses_as_transformers_does(bert, monkeypatch, in_integers):
    monkeypatch.setattr(network.quantized, "is_quick", lambda: in_integers)
    ours = network.Network(bert, "cpu")
    (passage,) = ours.splitter.passages([("Fee ", "banks", " cash.")], 20, prompt_for("en"))
    inputs = transformers.AutoTokenizer.from_pretrained(bert)(
        "Fee banks (or even [MASK]) cash.", return_tensors="pt"
    )
    model = transformers.AutoModelForMaskedLM.from_pretrained(bert).requires_grad_(False)
    theirs = model(**inputs, output_hidden_states=True)
    assert passage.ids == inputs["input_ids"][0].tolist()
    states, last = ours.read([passage]), theirs.hidden_states[-1][0]
    tolerance = 0.05 if in_integers else 1e-4
    np.testing.assert_allclose(states.keyword[0], last[2:4].mean(axis=0), atol=tolerance)
    np.testing.assert_allclose(states.blank[0], last[7], atol=tolerance)
    guessed = ours.guess([passage])[0][0]
    np.testing.assert_allclose(guessed, theirs.logits[0, 7].softmax(0), rtol=tolerance)


def test_a_vector_does_not_depend_on_its_batch(bert):
    ours = network.Network(bert, "cpu")
    passages = ours.splitter.passages(TEXTS, 20)
    alone = np.vstack([ours.read([passage]).keyword for passage in passages])
    together = ours.read(passages).keyword
    assert len({len(passage.ids) for passage in passages}) > 3
    np.testing.assert_allclose(unit_rows(alone), unit_rows(together), atol=1e-6)


def test_only_our_own_mark_is_a_mask(bert):
    splitter = network.Network(bert, "cpu").splitter
    assert splitter.mask not in splitter.ids("the [MASK] fee")
    assert splitter.ids(f"the {HIDDEN} fee")[1] == splitter.mask


def test_an_untrained_head_is_not_asked(make_bert):
    assert network.Network(make_bert(kind="BertModel"), "cpu").head is None


def test_a_gpu_is_used_and_then_nothing_is_quantized(make_bert, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    found = Checkpoint.find(str(make_bert(seed=3)))
    monkeypatch.setattr(torch.nn.Module, "to", moved := Mock())
    monkeypatch.setattr(network.quantized, "quantize", quantize := Mock())
    assert network.load(found).device == "cuda"
    moved.assert_called_with("cuda")
    quantize.assert_not_called()
    network._load.cache_clear()


def test_loading_leaves_the_callers_logging_alone(make_bert):
    before = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    found = Checkpoint.find(str(make_bert(seed=2)))
    assert network.load(found) is network.load(found)
    after = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    assert after == before


def test_pickled_weights_are_refused(bert, tmp_path):
    folder = shutil.copytree(bert, tmp_path / "old")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(WsdError, match=r"no model\.safetensors"):
        Checkpoint.find(str(folder))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda name: None)
    with pytest.raises(WsdError, match=r"pip install .*\[transformers\]"):
        check_encoder("bert")


@pytest.mark.parametrize("name", ["bert", "nobody/nothing", "no such name", "./nowhere"])
def test_a_model_that_cannot_be_had_is_named_before_any_work(wsd, tmp_path, monkeypatch, name):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    (corpus := tmp_path / "corpus.txt").write_text("The bank.")
    message = wsd("discover", corpus, "bank", "--encoder", name, "-o", tmp_path / "o", fails=True)
    assert name in message
    assert len(message.strip().splitlines()) == 1
