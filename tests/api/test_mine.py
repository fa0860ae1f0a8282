import json
import random
import re
from collections import Counter, defaultdict

import pyarrow as pa
import pytest

import wsd_dask
from wsd_dask import WsdError
from wsd_dask.formats.labelled import read_instances, write_instances
from wsd_dask.formats.records import Instance
from wsd_dask.formats.tables import read_table
from wsd_dask.indexing.segments import BLOCK_BYTES
from wsd_dask.language import get_language
from wsd_dask.store import Store

WORDS = ["我们", "学生", "背", "背包", "背景", "上", "上海", "喜欢", "，"]
SHAPES = {3: [(-1, 1), (-2, 0), (0, 2)], 2: [(-1, 0), (0, 1)]}


def uses(sentence):
    """Each target character of a sentence: its offset, and its pattern of each shape."""
    tokens = get_language("zh").tokenize(pa.array([sentence]))
    words, offset = tokens.forms.take(tokens.ids).to_pylist(), 0
    for at, word in enumerate(words):
        for match in re.finditer("[背上]", word):
            patterns = {
                (first, last): (first, match.start(), *words[at + first : at + last + 1])
                for first, last in SHAPES[3] + SHAPES[2]
                if at + first >= 0 and at + last < len(words)
            }
            yield offset + match.start(), patterns
        offset += len(word)


def bare(sentence):
    return re.sub("[，。]", "", sentence)


@pytest.fixture(scope="module")
def world(tmp_path_factory, cluster):
    dice, folder = random.Random(0), tmp_path_factory.mktemp("mine")

    def sentence():
        return "".join(dice.choices(WORDS, k=dice.randrange(2, 6))) + "。"

    def label(texts):
        return [
            Instance(f"{n}.{at}", text[at], text, at, at + 1, dice.choice("aaaaaaabbc"))
            for n, text in enumerate(texts)
            for at, _ in uses(text)
        ]

    labelled, test = (label([sentence() for _ in range(count)]) for count in (50, 100))
    write_instances(folder / "labelled.jsonl", labelled)
    write_instances(folder / "test.jsonl", test)
    documents = {f"d{n}": [sentence() for _ in range(5)] for n in range(200)}
    lines = [json.dumps({"id": id, "text": "".join(own)}) + "\n" for id, own in documents.items()]
    (folder / "all.jsonl").write_text("".join(lines))
    wsd_dask.index(folder / "all.jsonl", output=folder / "one", language="zh")
    dice.shuffle(lines)
    parts = [folder / f"part{n}.jsonl" for n in range(3)]
    for n, part in enumerate(parts):
        part.write_text("".join(lines[n::3]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(BLOCK_BYTES, "zh", 8000)
        wsd_dask.index(parts, output=folder / "many", language="zh")
    assert len(Store.open(folder / "many").segments) > len(Store.open(folder / "one").segments)
    return folder, labelled, test, documents


def scan(labelled, test, documents, ngram):
    """Every distinct match, as (word, sense, sentence without punctuation, place in that)."""
    senses, counts = defaultdict(set), Counter((each.word, each.sense) for each in labelled)
    for each in labelled:
        for shape, pattern in dict(uses(each.text))[each.start].items():
            if shape in SHAPES[ngram]:
                senses[pattern].add(each.sense)
    excluded = {bare(each.text) for each in labelled + test}
    found = set()
    for sentence in (each for own in documents.values() for each in own):
        for at, patterns in uses(sentence):
            claims = {min(senses[p]) for p in patterns.values() if len(senses[p]) == 1}
            if len(claims) == 1 and claims != {"a"} and bare(sentence) not in excluded:
                found.add((sentence[at], claims.pop(), bare(sentence), len(bare(sentence[:at]))))
    return found, counts


def mined(folder, store, name, **options):
    result = wsd_dask.mine(
        folder / "labelled.jsonl",
        folder / store,
        output=folder / name,
        exclude=folder / "test.jsonl",
        **options,
    )
    return result, read_instances([folder / name])


def identity(each):
    return each.word, each.sense, bare(each.text), len(bare(each.text[: each.start]))


@pytest.mark.parametrize("ngram", [2, 3])
def test_equals_a_brute_force_scan(world, ngram):
    folder, labelled, test, documents = world
    expected, _ = scan(labelled, test, documents, ngram)
    result, instances = mined(folder, "many", "all-matches.jsonl", ngram=ngram, ratio=1000)
    assert len(expected) > 20
    assert sorted(map(identity, instances)) == sorted(expected)
    assert all(each.text in documents[each.document] for each in instances)
    assert sum(shape["mined"] for shape in result.shapes) == result.mined == len(expected)
    assert Counter(each.pattern for each in instances) == +Counter(
        {row["pattern"]: row["mined"] for row in result.patterns}
    )


def test_stops_at_the_ratio_whatever_the_sharding(world):
    folder, labelled, test, documents = world
    matches, counts = scan(labelled, test, documents, 2)
    _, instances = mined(folder, "one", "one.jsonl", ngram=2, ratio=0.5)
    assert instances == mined(folder, "many", "many.csv", ngram=2, ratio=0.5)[1]
    assert instances != mined(folder, "one", "seed.jsonl", ngram=2, ratio=0.5, seed=1)[1]
    assert set(map(identity, instances)) < matches
    available = Counter(match[:2] for match in matches)
    assert Counter((each.word, each.sense) for each in instances) == +Counter(
        {key: min(n, counts[key[0], "a"] // 2 - counts[key]) for key, n in available.items()}
    )


def test_english_through_the_command(tmp_path, wsd):
    (tmp_path / "labelled.csv").write_text(
        "word,sense,text\n"
        + "".join(f"bank,firm,The bank {verb} money.\n" for verb in ("lent", "lost", "kept"))
        + "bank,firm,A river bank failed.\nbank,side,The muddy bank fell.\n"
        "bank,side,We saw the river bank there.\n"
    )
    (tmp_path / "corpus.txt").write_text(
        "It rained. Mr. Li slid down a Muddy Bank today! The river bank held. THE MUDDY BANK FELL."
    )
    paths = [tmp_path / name for name in ("labelled.csv", "corpus.txt", "out.csv", "patterns.csv")]
    result = wsd("mine", *paths[:2], "-o", paths[2], "--patterns", paths[3], "--ngram", 2)
    (found,) = read_instances([paths[2]])
    assert (found.text, found.sense) == ("Mr. Li slid down a Muddy Bank today!", "side")
    assert (found.text[found.start : found.end], found.pattern) == ("Bank", "(-1,0) muddy [bank]")
    assert result["words"]["bank"]["after"] == {"firm": 4, "side": 3}
    assert result["ambiguous_patterns"] == 1
    # "the bank" recurs three times with one sense, and "river bank" twice with two.
    assert result["shapes"][0]["one_sense"] == pytest.approx(3 / 5)
    best = read_table(paths[3], ["pattern"])[0][1]
    assert (best["matches"], best["excluded"], best["mined"]) == ("2", "1", "1")


def test_a_labelled_part_of_speech_must_match(tmp_path, cluster):
    def line(number, word):
        return f"19980101-01-001-00{number}/m  他/r  {word}  书/n  {'一二三四五'[number]}/m  。/w\n"

    marked = ["背{bei4}/n", "背{bei4}/n", "背{bei1}/v"]
    labelled = "".join(map(line, range(3), marked)).replace("书/n  一", "山/n  一")
    (tmp_path / "labelled.txt").write_text(labelled)
    (tmp_path / "corpus.txt").write_text(line(3, "背/vn") + line(4, "背/n"))
    wsd_dask.mine(
        *(tmp_path / f"{n}.txt" for n in ("labelled", "corpus")), output=tmp_path / "o.csv"
    )
    assert [(e.text, e.sense) for e in read_instances([tmp_path / "o.csv"])] == [
        ("他背书四。", "bei1")
    ]


def test_never_writes_over_an_input(world):
    labelled = world[0] / "labelled.jsonl"
    with pytest.raises(WsdError, match="named twice"):
        wsd_dask.mine(labelled, world[0] / "one", output=labelled)
