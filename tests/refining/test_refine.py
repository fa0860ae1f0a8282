"""`refine` on a corpus whose senses are known."""

import csv
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

import wsd_dask as wsd
from tests.corpora import TOPICS, index_in_shards, make_documents, write_jsonl
from wsd_dask.formats.tables import write_table

pytestmark = pytest.mark.usefixtures("cluster")


def music(count, seed):
    """Sentences with a third sense of "bank"."""
    rng = np.random.default_rng(seed)
    sides = (rng.choice(TOPICS["music"], (2, 9)) for _ in range(count))
    return [f"{' '.join(left)} bank {' '.join(right)}." for left, right in sides]


RARE = [{"id": f"music-rare-{n}", "text": text} for n, text in enumerate(music(4, 1))]


@pytest.fixture(scope="module")
def store(cluster, tmp_path_factory):
    return index_in_shards(make_documents() + RARE, tmp_path_factory.mktemp("corpus"), 2).store


@pytest.fixture(scope="module")
def found(store):
    return wsd.discover(store, ["bank", "otter"], senses=2)


@pytest.fixture(scope="module")
def lines(found):
    frame = found.to_pandas()
    return frame[frame.word == "bank"].astype({"sense": str, "document": str})


def tags(result, word="bank"):
    """By document and offset, each sense with its probability."""
    rows = pq.read_table(result.tags).to_pylist()
    own = (row for row in rows if row["word"] == word)
    return {(row["document"], row["start"]): (row["sense"], row["probability"]) for row in own}


def senses_by_topic(result):
    counts = Counter((place[0].split("-")[0], sense) for place, (sense, _) in tags(result).items())
    topics = {topic for topic, _ in counts}
    return {topic: {sense for own, sense in counts if own == topic} for topic in topics}


def label(line, sense):
    return {name: line[name] for name in ("word", "left", "keyword", "right")} | {"sense": sense}


def least_sure(lines, topic):
    return lines[lines.document.str.startswith(topic)].sort_values("probability").iloc[0]


def test_a_moved_line_is_pinned_and_takes_few_with_it(found, lines):
    line, other = least_sure(lines, "money"), least_sure(lines, "river").sense
    refined = found.refine([label(line, other)])
    before, after = tags(found), tags(refined)
    assert after[line.document, line.start] == (other, 1)
    assert sum(before[place][0] != after[place][0] for place in before) <= 0.03 * len(before)
    assert tags(refined, "otter") == tags(found, "otter")
    assert [sense.id for sense in refined.words["bank"].senses] == ["bank.1", "bank.2"]

    forgotten = {**label(line, ""), "name": ""}
    write_table(path := refined.folder.scratch / "undo.csv", [forgotten])
    assert tags(refined.refine(path)) == before


def test_a_few_own_examples_find_a_sense_too_rare_to_be_discovered(found, tmp_path):
    assert len(RARE) < 0.025 * found.words["bank"].occurrences
    examples = [{"word": "Bank", "text": text, "sense": "Sounds"} for text in music(3, 2)]
    refined = found.refine(examples, output=tmp_path / "senses")
    topics = senses_by_topic(found) | {"music": {"Sounds"}}
    assert senses_by_topic(refined) == topics
    assert [(s.id, s.name) for s in refined.words["bank"].senses][2] == ("bank.3", "Sounds")
    loaded = wsd.load(tmp_path / "senses")
    assert loaded.predict(music(5, 3)) == refined.predict(music(5, 3))
    assert {tag.sense for tag in loaded.predict(music(5, 3))} == {"Sounds"}

    again = wsd.refine(tmp_path / "senses", found.options.corpus, labels=examples)
    assert tags(again) == tags(refined)


def test_labels_accumulate_and_survive_new_material(found, lines, tmp_path):
    first, second = least_sure(lines, "money"), least_sure(lines, "river")
    found.refine([label(first, "NONE")], output=tmp_path / "senses")
    grown = make_documents(30, seed=5) + make_documents() + RARE
    store = index_in_shards(grown, tmp_path, 3).store
    refined = wsd.refine(
        tmp_path / "senses", store, labels=[label(second, "odd")], output=tmp_path / "senses"
    )
    after = tags(refined)
    assert after[second.document, second.start] == ("odd", 1)
    unfit = [place for place, (sense, _) in after.items() if sense == "none of these"]
    assert unfit == [(first.document, first.start)]
    text = next(each["text"] for each in grown if each["id"] == first.document)
    assert "none of these" in [tag.sense for tag in wsd.load(tmp_path / "senses").predict(text)]
    assert not {line["id"] for line in refined.queue()} & {first.id, second.id}


def test_dividing_parts_one_sense_and_a_later_label_keeps_the_parts(store, lines, tmp_path):
    whole = wsd.discover(store, ["bank"], senses=1)
    divided = whole.refine(divide="bank.1", output=tmp_path / "senses")
    topics = senses_by_topic(divided)
    assert sorted([*topics["money"], *topics["river"]]) == ["bank.1", "bank.2"]
    (money,) = topics["money"]
    later = wsd.load(tmp_path / "senses").refine(store, [label(least_sure(lines, "money"), money)])
    assert all(senses_by_topic(later)[topic] == topics[topic] for topic in ("money", "river"))


def test_answering_the_queue_in_other_names_replaces_the_senses(found):
    topic_of = {"money": "firm", "river": "shore", "music": "sounds"}
    queue = [line for line in found.queue() if line["word"] == "bank"]
    assert len({line["id"] for line in queue}) == 20
    answers = [line | {"sense": topic_of[line["document"].split("-")[0]]} for line in queue]
    topics = senses_by_topic(found.refine(answers))
    assert (topics["money"], topics["river"]) == ({"firm"}, {"shore"})


def test_only_the_changed_rows_of_a_concordance_are_labels(found, lines, tmp_path):
    edited = lines.copy()
    rare = edited.index[edited.document.str.startswith("music")]
    edited.loc[rare[:3], "sense"] = "sounds"
    edited["checked"] = ["yes"] + [""] * (len(edited) - 1)
    edited.round(2).to_csv(tmp_path / "edited.csv", sep=";", index=False)
    for given in (edited, tmp_path / "edited.csv"):
        refined = found.refine(given)
        assert len(refined.model.labels) == 4
        assert senses_by_topic(refined)["music"] == {"sounds"}
    with pytest.raises(wsd.WsdError, match="not tagged by this model"):
        found.refine(edited.assign(probability=0.3))


def test_names_redraw_merge_and_part_again_without_learning(found, tmp_path):
    def renamed(result, **names):
        rows = [{"sense": f"bank.{id_[1:]}", "name": name} for id_, name in names.items()]
        write_table(tmp_path / "names.csv", rows)
        return result.refine(tmp_path / "names.csv")

    merged = renamed(found, _1="Place", _2="place")
    assert [(s.id, s.name, s.share) for s in merged.words["bank"].senses] == [
        ("bank.1", "Place", 1)
    ]
    assert renamed(merged, _1="spot").model.senses[0] == ["spot"]
    assert tags(renamed(merged, _1="", _2="")) == tags(found)


def test_the_inventory_is_the_same_as_csv_and_in_excel(found, tmp_path):
    write_table(tmp_path / "names.csv", [{"sense": "bank.1", "name": "=1-2"}])
    found.refine(tmp_path / "names.csv").save(tmp_path / "senses")
    workbook = CalamineWorkbook.from_path(tmp_path / "senses" / "inventory.xlsx")
    header, *rows = workbook.get_sheet_by_index(0).to_python()
    with (tmp_path / "senses" / "inventory.csv").open(encoding="utf-8-sig") as file:
        records = list(csv.DictReader(file))
    assert [row[1] for row in rows][:3] == ["bank.1", "bank.2", "otter.1"]
    first = dict(zip(header, rows[0], strict=True))
    assert (first["name"], records[0]["name"]) == ("=1-2", "'=1-2")
    assert first["example_1"] == records[0]["example_1"]
    assert len(first["example_1"].split()) == 10  # one of the corpus's sentences, whole
    assert "bank" in first["example_1"].lower()


class Topics(wsd.TextEncoder):
    def embed(self, snippets):
        texts = (set(text.lower().split()) for text in snippets.left + " " + snippets.right)
        return [[len(text.intersection(own)) for own in TOPICS.values()] for text in texts]


@pytest.mark.parametrize(
    "how",
    [{"encoder": Topics()}, {"model": "nb-local"}, {"model": "gaussian"}],
    ids=["own", "nb-local", "gaussian"],
)
def test_every_encoder_learns_on_instances(store, how, tmp_path):
    texts = [(each["id"], each["text"]) for each in make_documents(90) + RARE]
    instances = [
        {"id": id_, "word": "bank", "text": text, "start": at, "end": at + 4}
        for id_, text in texts
        if (at := text.find("bank")) >= 0
    ]
    path = write_jsonl(tmp_path / "instances.jsonl", instances)
    wsd.discover(store, instances=path, senses=2, output=tmp_path / "senses", **how)
    labels = [each | {"sense": "sounds"} for each in instances[-4:-1]]
    refined = wsd.refine(tmp_path / "senses", path, labels=labels)
    rows = pq.read_table(refined.tags).to_pylist()
    assert [row["id"] for row in rows if row["sense"] == "sounds"] == [each["id"] for each in RARE]


def test_faults_are_named(found, store, lines, tmp_path):
    line = lines.iloc[0]
    download = {**label(line, "bank.1"), "name": "", "model": "m0123456789"}
    write_table(tmp_path / "other.csv", [download])
    for message, options in {
        "has no sense 'bank.7'": {"labels": [label(line, "bank.7")]},
        "has no sense 'shore'": {"divide": "shore"},
        "none of the labels' words": {"labels": [{"word": "cat", "text": "A cat.", "sense": "a"}]},
        "has a sense": {"labels": [label(line, "")]},
        "another run": {"labels": tmp_path / "other.csv"},
    }.items():
        with pytest.raises(wsd.WsdError, match=message):
            found.refine(**options)
    with pytest.raises(wsd.WsdError, match="occurs in the corpus"):
        found.model.refine(["Nothing of the kind is in here. Not at all."])


def test_compare_takes_a_refined_folder_with_its_latest_names(found, lines, tmp_path):
    folder, unfit = tmp_path / "senses", least_sure(lines, "money")
    write_table(tmp_path / "names.csv", [{"sense": "bank.1", "name": "old"}])
    found.refine([tmp_path / "names.csv", label(unfit, "none")], output=folder)
    names = (folder / "senses.csv").read_text()
    (folder / "senses.csv").write_text(names.replace("old", "new"))
    changes = wsd.compare(folder, by="year").words
    assert {"new", "bank.2"} in [set(word.senses) for word in changes]
