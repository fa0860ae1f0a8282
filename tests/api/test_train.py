import io
import json
import random
import re
from importlib.resources import files
from pathlib import Path

import pytest
from rich.console import Console

import wsd_dask
from wsd_dask import WsdError
from wsd_dask.formats.labelled import read_instances
from wsd_dask.tagging.folder import load

SAMPLE = files("wsd_dask") / "samples" / "mandarin"
LABELLED, TEST, CORPUS = (str(SAMPLE / n) for n in ("labelled.csv", "test.csv", "corpus.txt"))

pytestmark = pytest.mark.usefixtures("cluster")


def tags(model, source, folder, **options):
    wsd_dask.tag(model, source, output=folder / "tags.jsonl", **options)
    return [json.loads(line) for line in (folder / "tags.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("model", ["linear", "ensemble"])
def test_the_saved_model_tags_as_it_scored(tmp_path, model):
    result = wsd_dask.train(LABELLED, output=tmp_path / "model", model=model, test=TEST)
    system, baseline = result.systems
    assert result.language == "zh"
    assert system.accuracy > baseline.accuracy
    assert system.rare_recall > baseline.rare_recall
    tagged = tags(tmp_path / "model", TEST, tmp_path, evidence=True)
    assert wsd_dask.score(TEST, tmp_path / "tags.jsonl").accuracy == pytest.approx(system.accuracy)
    (carried,) = (each.id for each in read_instances([TEST]) if "背着" in each.text)
    assert re.match("not bei4: .*着", next(t["evidence"] for t in tagged if t["id"] == carried))


def run_job(name, output):
    settings = {"labelled": LABELLED, "test": TEST, "corpus": CORPUS, "output": output}
    job = Path(__file__).parents[2] / "jobs" / name
    return wsd_dask.run(job, set=settings)


def test_the_job_from_mining_to_scores(tmp_path):
    run_job("rare-readings.toml", tmp_path)
    assert read_instances([tmp_path / "mined.csv"])
    score = wsd_dask.score(TEST, tmp_path / "tags.jsonl")
    assert score.accuracy > score.baselines["majority"]["accuracy"]


def test_the_papers_four_systems(tmp_path):
    printed = Console(width=120, file=io.StringIO())
    printed.print(run_job("four-systems.toml", tmp_path))
    for name in ("O+E3 λ=0.001", "O+E3 λ=0.1", "O+E2 λ=0.001", "O+E2 λ=0.1", "commonest"):
        assert printed.file.getvalue().count(name) == 2


def test_a_ratio_sweep_mines_more_and_more(tmp_path):
    options = {"model": "ensemble", "corpus": CORPUS, "test": TEST, "ngram": 2}
    result = wsd_dask.train(LABELLED, output=tmp_path, ratio="0,0.6,1", **options)
    none, some, most, _ = result.systems
    assert none.name == "O λ=0.001"
    assert 0 == none.mined < some.mined < most.mined


@pytest.fixture
def banks(tmp_path):
    """Each clue to the rare sense is labelled just once, but a corpus shows that they are alike."""
    dice = random.Random(0)
    water = [f"fish{letter}" for letter in "abcdefgh"]
    money = [f"coin{letter}" for letter in "abcdefgh"]
    filler = [f"word{a}{b}" for a in "abcdef" for b in "abcdef"]

    def sentence(modifier, clues):
        before, after = (" ".join(dice.sample(filler, 2)) for _ in "ab")
        return f"{before.title()} {modifier} bank {after} {' '.join(dice.sample(clues, 2))}."

    def write(name, rows):
        (tmp_path / name).write_text("word,sense,text\n" + "".join(f"bank,{r}\n" for r in rows))

    firms = [f"firm,{sentence(dice.choice(filler), money)}" for _ in range(90)]
    known = [f"side,{sentence('muddy', filler)}" for _ in range(8)]
    unknown = [f"side,{sentence(dice.choice(filler), [w, w])}" for w in water]
    write("labelled.csv", firms[:80] + known + unknown)
    write("test.csv", firms[80:] + [f"side,{sentence('old', water)}" for _ in range(10)])
    lines = [sentence(*dice.choice([("muddy", water), ("big", money)])) for _ in range(600)]
    (tmp_path / "corpus.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in lines))
    return {name: next(tmp_path.glob(f"{name}.*")) for name in ("labelled", "test", "corpus")}


def test_cross_validation_keeps_what_helps(tmp_path, banks):
    result = wsd_dask.train(**banks, output=tmp_path / "model")
    plain, (chosen,) = result.trials[0], [trial for trial in result.trials if trial.chosen]
    assert result.language == "en"
    assert [trial.ngram for trial in result.trials] == [None, None, 3, 2]
    assert chosen.cloze
    assert chosen.rare_recall > plain.rare_recall
    model, test = load(tmp_path / "model"), read_instances([banks["test"]])
    right = [answer == each.sense for answer, each in zip(model.answers(test), test, strict=True)]
    assert sum(right) / len(right) == result.systems[0].accuracy > 0.9


def test_with_nothing_to_mine_and_a_tiny_corpus(tmp_path):
    (tmp_path / "one.csv").write_text("sense,text\nxing2,【行】\nhang2,银【行】\n")
    mined = wsd_dask.mine(tmp_path / "one.csv", CORPUS, output=tmp_path / "mined.csv")
    assert mined.mined == 0
    sources = [tmp_path / "one.csv", tmp_path / "mined.csv"]
    result = wsd_dask.train(sources, output=tmp_path / "model", corpus=CORPUS, test=sources[0])
    assert result.systems[0].accuracy == 1


def test_overrides_win_when_tagging_a_corpus(tmp_path):
    (tmp_path / "overrides.csv").write_text("phrase,reading\n長城,zhǎng chéng\n道行,dao4 heng2\n")
    wsd_dask.train(LABELLED, output=tmp_path / "model", overrides=tmp_path / "overrides.csv")
    (tmp_path / "text.txt").write_text("长城很长。他的道行很深。")
    tagged = tags(tmp_path / "model", tmp_path / "text.txt", tmp_path, evidence=True)
    assert [(t["start"], t["sense"]) for t in tagged] == [
        (0, "zhang3"),
        (3, "chang2"),
        (8, "heng2"),
    ]
    assert (tagged[0]["probability"], tagged[0]["evidence"]) == (1, "override 長城")


def test_english_overrides_match_whole_words(tmp_path, banks):
    (tmp_path / "overrides.csv").write_text("phrase,word,sense\nBank shot,bank,billiards\n")
    wsd_dask.train(
        banks["labelled"], output=tmp_path / "model", overrides=tmp_path / "overrides.csv"
    )
    (tmp_path / "text.txt").write_text("A bank SHOT. The muddy bank shots.")
    tagged = tags(tmp_path / "model", tmp_path / "text.txt", tmp_path)
    assert [each["sense"] for each in tagged] == ["billiards", "side"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"smoothing": 0.1}, "for --model ensemble"),
        ({"ngram": 2}, "Name a --corpus"),
        ({"model": "ensemble", "smoothing": "0.1,1"}, "name a --test set"),
    ],
)
def test_options_that_would_do_nothing_are_refused(tmp_path, options, message):
    with pytest.raises(WsdError, match=message):
        wsd_dask.train(LABELLED, output=tmp_path, **options)


def test_demo(tmp_path):
    result = wsd_dask.demo(language="zh", output=tmp_path)
    assert result.mining.mined > 0
    assert result.training.instances == result.mining.labelled + result.mining.mined
    assert result.sentences[1].readings[4:9:4] == ["chang2", "zhang3"]
    json.dumps(result.to_dict())


def test_g2pl_accuracy(shared):
    train, dev = (shared / "labelled" / "g2pl" / f"{part}.sent" for part in ("train", "dev"))
    system, _ = wsd_dask.train(train, test=dev, builtin=False).systems
    assert system.accuracy >= 0.98
    assert system.rare_recall >= 0.94


def test_a_word_is_found_in_all_its_inflections():
    labelled = [
        {"text": "The [fire] destroyed the barn.", "sense": "flames"},
        {"text": "They will [fire] the manager.", "sense": "dismiss"},
        {"text": "He [fires] the kiln.", "sense": "heat", "word": "fires"},
    ]
    text = "She was fired. Firing staff is hard. Two fires burned. A firefly and a fire."
    found = [
        (tag.word, text[tag.start : tag.end]) for tag in wsd_dask.train(labelled).predict(text)
    ]
    assert found == [("fire", "fired"), ("fire", "Firing"), ("fires", "fires"), ("fire", "fire")]


def test_any_spaced_language():
    labelled = [
        {"text": "Die [Bank] zahlt Zinsen.", "sense": "Geld"},
        {"text": "Er sitzt auf der [Bank] im Park.", "sense": "Sitz"},
    ]
    corpus = ["Sie sitzt auf der Bank im Garten. Die Bank zahlt nichts."] * 3
    result = wsd_dask.train(labelled, language="de", corpus=corpus, cloze=False)
    tagged = result.predict(["Beide Banken zahlt niemand aus.", "Wir sitzen auf der Bank im Hof."])
    assert (result.language, [tag.sense for tag in tagged]) == ("de", ["Geld", "Sitz"])


def test_the_folder_holds_nothing_of_the_corpus(tmp_path, banks):
    with banks["corpus"].open("a") as corpus:
        corpus.write(json.dumps({"text": "My password is hunterzwei."}) + "\n")
    wsd_dask.train(banks["labelled"], corpus=banks["corpus"], output=tmp_path / "model")
    saved = [path for path in (tmp_path / "model").iterdir() if not path.name.startswith(".")]
    assert sorted(path.suffix for path in saved) == [".json", ".npz"]
    for spelling in ("utf-8", "utf-32-le"):
        assert not any("hunterzwei".encode(spelling) in path.read_bytes() for path in saved)


def test_a_test_set_is_scored_as_score_does(tmp_path):
    result = wsd_dask.train(LABELLED, output=tmp_path / "model", model="ensemble", test=TEST)
    tags(tmp_path / "model", TEST, tmp_path)
    scored = wsd_dask.score(TEST, tmp_path / "tags.jsonl")
    assert result.systems[0].rare_recall == pytest.approx(scored.rare_recall)
