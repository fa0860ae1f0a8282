"""Choosing and finding targets, through the real commands."""

import json
import random

import pytest

import wsd_dask


def corpus(folder, sentences, times=12):
    texts = [*sentences] * times
    random.Random(0).shuffle(texts)
    path = folder / "corpus.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def uses(source, words=(), **options):
    output = source.parent / "senses"
    found = wsd_dask.discover(source, words, output=output, senses=1, model="nb-local", **options)
    return {word: result.occurrences for word, result in found.words.items()}


RUNNING = ["They run the mill.", "She ran home and runs a shop.", "He is running late."]
GERMAN = ["Die Maßnahme hilft der Bank.", "Maßnahmen, MASSNAHME.", "Die Maßnahme."]


def test_lemmas_cover_inflections_and_are_hinted_at(cluster, tmp_path, capsys):
    source = corpus(tmp_path, RUNNING)
    assert uses(source, ["Run"]) == {"run": 12}
    assert "--lemmas would add ran (12)" in " ".join(capsys.readouterr().err.split())
    assert uses(source, ["run", "runs"], lemmas=True) == {"run": 36, "runs": 12}
    assert uses(source, ["run home"], lemmas=True) == {"run home": 12}
    assert uses(source, top=1, lemmas=True) == {"run": 48}
    assert "--lemmas" not in capsys.readouterr().err
    assert len(wsd_dask.load(tmp_path / "senses").predict(["We ran."])) == 1


def test_headwords_keep_their_spelling(cluster, tmp_path):
    source = corpus(tmp_path, GERMAN)
    assert uses(source, ["Maßnahme", "massnahme"], language="DEU") == {"Maßnahme": 36}
    assert uses(source, top=1, language="de") == {"Maßnahme": 36}
    assert uses(source, top=1, language="de", lemmas=True) == {"Maßnahme": 48}
    with pytest.raises(wsd_dask.WsdError, match="every noun"):
        uses(source, ["Bank"], language="de", names=False)


def test_a_model_goes_on_leaving_out_names(cluster, tmp_path):
    source = corpus(tmp_path, ["A crane lifts steel.", "Poems by Hart Crane sell.", "Crane fell."])
    assert uses(source, ["crane"], names=False) == {"crane": 24}
    tags = wsd_dask.load(tmp_path / "senses").predict(["We saw a crane with Bob Crane."])
    assert [tag.start for tag in tags] == [9]


def test_the_two_scripts_are_one_word(cluster, tmp_path):
    source = corpus(tmp_path, ["銀行提供貸款。", "這家銀行很大。", "银行提供贷款。"])
    assert uses(source, ["银行", "銀行"], language="zh") == {"银行": 36}
    assert uses(source, ["銀行"], language="zh", whole_words=True) == {"銀行": 36}
    assert uses(source, top=1, language="zh") == {"銀行": 36}


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("elision.txt", "fr", {"avocat": 5}),
        ("broken-words.txt", "en", {"reservation": 2, "investment": 2, "known": 2}),
        ("radicals.txt", "zh", {"西方": 2, "一直": 2}),
    ],
)
def test_cases(cluster, shared, tmp_path, name, language, expected):
    wsd_dask.index(shared.parent / "cases" / name, output=tmp_path / "s", language=language)
    assert {word: wsd_dask.info(tmp_path / "s", word).frequency for word in expected} == expected
