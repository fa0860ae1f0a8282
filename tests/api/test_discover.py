import random
import shutil

import pyarrow.parquet as pq
import pytest
from sklearn.metrics import adjusted_rand_score

import wsd_dask
from tests.corpora import TOPICS, index_in_shards, make_documents, read_jsonl, write_jsonl
from wsd_dask import WsdError

DOCUMENTS = make_documents()
MODELS = ["cloze", "nb-local", "nb-global", "kmeans", "gaussian"]


@pytest.fixture(scope="module")
def store(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("discover")
    index_in_shards(DOCUMENTS, folder, 2)
    return folder / "store"


def tags_of(result):
    return pq.read_table(result.tags).to_pylist()


def agreement(tags, field="document"):
    return adjusted_rand_score([t[field].split("-")[0] for t in tags], [t["sense"] for t in tags])


@pytest.mark.parametrize(
    "options",
    [
        *({"model": model} for model in MODELS),
        {"model": "gaussian", "svd": 5, "covariance": "full"},
        {"model": "gaussian", "svd": 5, "covariance": "tied", "dimensions": "chi2", "columns": 20},
        {"model": "nb-global", "stem": True, "window": 10, "smoothing": 0.5},
    ],
    ids=str,
)
def test_a_saved_model_finds_the_planted_senses_in_new_text(store, tmp_path, options):
    found = wsd_dask.discover(store, "bank", output=tmp_path / "made", senses=2, **options)
    assert agreement(tags_of(found)) > 0.95
    for sense in found.words["bank"].senses:
        topic = sense.typical[0].document.split("-")[0]
        assert len({word[:4] for word in sense.telling_words} & {w[:4] for w in TOPICS[topic]}) > 5

    model = shutil.move(tmp_path / "made", tmp_path / "moved")
    wsd_dask.tag(model, store, output=tmp_path / "same.parquet")
    assert (tmp_path / "same.parquet").read_bytes() == (model / "tags.parquet").read_bytes()
    texts = {document["id"]: document for document in make_documents(30, seed=1)}
    wsd_dask.tag(
        model, write_jsonl(tmp_path / "new.jsonl", texts.values()), output=tmp_path / "t.jsonl"
    )
    tags = read_jsonl(tmp_path / "t.jsonl")
    assert agreement(tags) > 0.95
    assert len(tags) == sum(each["text"].lower().count("bank") for each in texts.values())
    assert {texts[t["document"]]["text"][t["start"] : t["end"]] for t in tags} <= {"bank", "Bank"}


def test_by_default_it_chooses_the_number_of_senses(store, tmp_path):
    found = wsd_dask.discover(store, ["bank", "harp", "Coin, otter"], output=tmp_path)
    assert {word: len(each.senses) for word, each in found.words.items()} == {
        "bank": 2,
        "harp": 1,
        "coin": 2,
    }
    assert (
        sum(sense.count for sense in found.words["bank"].senses)
        == wsd_dask.info(store, "bank").frequency
    )


def test_a_sample_is_fitted_but_every_occurrence_is_tagged(store, tmp_path):
    tags = tags_of(wsd_dask.discover(store, "bank", output=tmp_path, sample=80))
    assert len(tags) == wsd_dask.info(store, "bank").frequency
    assert agreement(tags) > 0.9


def test_a_word_that_is_spread_over_many_blocks(store, tmp_path, monkeypatch, draws):
    monkeypatch.setattr("wsd_dask.contexts.sampling.BLOCK_BYTES", 256 * 60)
    found = wsd_dask.discover(store, "bank", output=tmp_path, model="gaussian", senses=2)
    (packs,) = draws
    assert len(packs) > 3
    assert agreement(tags_of(found)) > 0.95


def test_targets_from_a_file_and_the_commonest(store, tmp_path):
    (tmp_path / "words.txt").write_text("Bank\nthe\n")
    found = wsd_dask.discover(
        store, output=tmp_path / "o", words_file=tmp_path / "words.txt", top=2
    )
    assert list(found.words) == ["bank", "the", *wsd_dask.info(store).matrix.row_words[:2]]


def test_a_small_corpus_borrows_a_background(store, tmp_path):
    small = write_jsonl(tmp_path / "small.jsonl", make_documents(30, seed=2))
    tags = tags_of(wsd_dask.discover(small, "bank", output=tmp_path / "o", background=store))
    assert {tag["document"].split("-")[1] for tag in tags} == {"2"}
    assert agreement(tags) > 0.95


def test_instances_are_clustered_without_their_labels_and_tagged(store, tmp_path):
    instances = [
        {**each, "word": "bank.n", "start": start, "end": start + 4, "sense": "ignored"}
        for each in make_documents(90, seed=3)
        if (start := each["text"].find("bank")) > 0
    ]
    path = write_jsonl(tmp_path / "instances.jsonl", instances)
    clustered = tags_of(wsd_dask.discover(store, instances=path, output=tmp_path / "o"))
    assert agreement(clustered, "id") > 0.95

    write_jsonl(path, [*instances, {"id": "x", "word": "cat", "text": "cat", "start": 0, "end": 3}])
    result = wsd_dask.tag(tmp_path / "o", path, output=tmp_path / "tags.jsonl")
    assert read_jsonl(tmp_path / "tags.jsonl") == clustered
    assert result.unknown_words == {"cat": 1}


def test_senses_are_renamed_and_merged_and_a_rerun_keeps_the_names(store, tmp_path):
    model, edited = tmp_path / "o", "Word;Sense;Name\r\nbank;bank.1;Both\r\nbank;BANK.2;both\r\n"
    found = wsd_dask.discover(store, "bank", output=model, senses=3)
    (model / "senses.csv").write_text(edited, "utf-16")
    counts = wsd_dask.tag(model, store, output=tmp_path / "t.csv").senses["bank"]
    first, second, third = (sense.count for sense in found.words["bank"].senses)
    assert list(counts) == ["Both", "bank.3"]
    assert counts["Both"] >= first + second
    assert sum(counts.values()) == first + second + third

    wsd_dask.discover(store, "bank", output=model)
    assert "Both" in (model / "senses.csv.~1~").read_text("utf-16")
    (model / "senses.csv").write_text("sense,name\nbank.9,x\n")
    with pytest.raises(WsdError, match=r"row 2: the model has no sense 'bank\.9'"):
        wsd_dask.tag(model, store, output=tmp_path / "t.csv")


@pytest.mark.parametrize("model", MODELS)
def test_a_corpus_of_one_line(cluster, tmp_path, model):
    (tmp_path / "a.txt").write_text("The bank lent money, and the river bank flooded.")
    found = wsd_dask.discover(tmp_path / "a.txt", "bank", output=tmp_path / "o", model=model)
    assert found.words["bank"].occurrences == 2


def test_a_character_inside_chinese_words(cluster, tmp_path):
    topics = {
        "背包": ["行李", "山路", "旅行", "帐篷", "地图", "徒步", "火车", "森林"],
        "背诵": ["学生", "课文", "老师", "考试", "诗歌", "教室", "单词", "作业"],
    }
    chance, documents = random.Random(0), []
    for number, host in enumerate([*topics] * 60):
        words = chance.sample([host, *chance.choices(topics[host], k=30)], 31)
        documents.append({"id": f"{host}-{number}", "text": "，".join(words)})
    source = write_jsonl(tmp_path / "zh.jsonl", documents)
    found = wsd_dask.discover(source, "背", output=tmp_path / "o", language="zh", senses=2)
    assert found.words["背"].occurrences == 120
    assert agreement(tags_of(found)) == 1
    assert sorted(sense.collocations for sense in found.words["背"].senses) == sorted(
        [host] for host in topics
    )


def test_whole_words_passes_over_longer_words_in_discovery_and_in_tagging(cluster, tmp_path):
    texts = ["他背着书包上学", "背景音乐响起", "我的背很疼"] * 5
    source = write_jsonl(tmp_path / "zh.jsonl", [{"text": text} for text in texts])
    place = {"output": tmp_path / "o", "language": "zh", "senses": 1}
    assert wsd_dask.discover(source, "背", **place).words["背"].occurrences == 15
    assert wsd_dask.discover(source, "背", whole_words=True, **place).words["背"].occurrences == 5
    assert wsd_dask.tag(tmp_path / "o", source, output=tmp_path / "tags.jsonl").tags == 5


def test_a_concordance_holds_the_original_text_around_each_tag(store, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_dask.tagging.apply._LINES_AT_ONCE", 7)
    wsd_dask.discover(store, "bank", output=tmp_path / "senses")
    wsd_dask.tag(tmp_path / "senses", store, output=tmp_path / "lines.jsonl", concordance=True)
    documents, tags = {each["id"]: each for each in DOCUMENTS}, read_jsonl(tmp_path / "lines.jsonl")
    assert len(tags) > 100
    for tag in tags:
        text, start, end = documents[tag["document"]]["text"], tag["start"], tag["end"]
        assert tag["keyword"] == text[start:end]
        assert tag["date"] == documents[tag["document"]]["date"]
        assert text[:start].endswith(tag["left"])
        assert text[end:].startswith(tag["right"])
        assert len(tag["left"] + tag["right"]) > 40


@pytest.mark.parametrize("model", ["cloze", "nb-local"])
def test_words_fitted_in_several_waves_get_the_same_senses(
    store, tmp_path, monkeypatch, draws, model
):
    words = ["bank", "absent", *TOPICS["river"][:5]]
    together = wsd_dask.discover(store, words, model=model, output=tmp_path / "together")
    monkeypatch.setattr("wsd_dask.contexts.sampling.WAVE_BYTES", 20_000)
    apart = wsd_dask.discover(store, words, model=model, output=tmp_path / "apart")
    assert len(draws) > 1 + 3  # one wave, and then several
    assert len(apart.words) == 6
    assert apart.words == together.words
    assert tags_of(apart) == tags_of(together)


@pytest.mark.parametrize("model", ["kmeans", "gaussian"])
@pytest.mark.parametrize("files", [1, 2])
def test_words_that_are_in_every_document_still_count(cluster, tmp_path, model, files):
    by_topic = sorted(DOCUMENTS, key=lambda each: each["id"])
    for number in range(files):
        text = " ".join(each["text"] for each in by_topic[number::files])
        (tmp_path / f"{number}.txt").write_text(text)
    found = wsd_dask.discover(tmp_path, "bank", model=model, senses=2)
    tags = found.to_pandas()
    is_river = [any(word in left for word in TOPICS["river"]) for left in tags.left]
    assert adjusted_rand_score(is_river, tags.sense) > 0.9


def test_collocations_keep_the_form_that_the_text_has(cluster):
    texts = ["She sat in the drawing room.", "A horse drawn cart passed.", "The draw's luck held."]
    found = wsd_dask.discover(texts * 4, "draw,drawing,drawn", senses=1)
    phrases = set(found.words["draw"].senses[0].collocations)
    assert phrases == {"drawing room", "horse drawn", "drawn cart", "draw's luck"}
