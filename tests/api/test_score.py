import pandas as pd
import pyarrow as pa
import pytest
from rich.console import Console

from wsd_dask.api.score import score
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.scoring import score_answers
from wsd_dask.formats.labelled import read_instances
from wsd_dask.formats.tags import write_tags

GOLD = "w w.1 a\nw w.2 a\nw w.3 b\nw w.4 b\n"


@pytest.fixture
def scored(tmp_path):
    def run(gold, predicted, gold_name="gold.key", **options):
        (tmp_path / gold_name).write_text(gold, "utf-8")
        (tmp_path / "out.key").write_text(predicted, "utf-8")
        return score(tmp_path / gold_name, tmp_path / "out.key", **options)

    return run


def test_every_stray_id_is_reported(scored, capsys):
    result = scored(GOLD + "w w.1 a\n", "w w.1 a\nw w.2 a\nw w.2 b\nw w.3 b\nw w.3 b\nw w.9 a\n")
    assert (result.instances, result.accuracy) == (4, 0.5)
    assert (result.missing, result.extra) == (["w.4"], ["w.9"])
    assert (result.doubled_gold, result.doubled_predicted) == (["w.1"], ["w.2", "w.3"])
    assert "w.4" in capsys.readouterr().err


def test_ids_and_senses_match_however_they_are_spelled(scored):
    gold = "id,text,sense\n率.1,效[率],lǜ\nmy 2,a [bank],river side\n3,a [bank],\n"
    result = scored(gold, "率 率.01 lu:4\nbank my_2 river_side\nbank 3 x\n", "gold.csv")
    assert (result.kind, result.accuracy, result.unlabelled) == ("senses", 1, ["3"])


def test_ids_may_repeat_across_words(scored):
    result = scored("v 1 a\nw 1 b\n", "w 1 b\nv 1 b\n")
    assert (result.accuracy, result.doubled_gold) == (0.5, [])


def test_names_of_their_own_make_predictions_clusters(scored):
    own, swapped = GOLD.replace("a", "x").replace("b", "y"), "w w.1 b\nw w.2 b\nw w.3 a\nw w.4 a"
    assert (scored(GOLD, own).kind, scored(GOLD, own).accuracy) == ("clusters", 1)
    assert (scored(GOLD, swapped).accuracy, scored(GOLD, swapped).one_to_one_accuracy) == (0, 1)
    assert scored(GOLD, swapped, kind="clusters").accuracy == 1


def write_answers(path, answers, origin, **more):
    ids = [f"w.{number}" for number in range(1, len(answers) + 1)]
    columns = {"id": ids, "word": ["w"] * len(ids), "sense": answers}
    columns |= {name: [value] * len(ids) for name, value in more.items()}
    write_tags(path, [pa.table({**columns, "sense_origin": [origin] * len(ids)})])
    return path


@pytest.mark.parametrize("suffix", [".key", ".jsonl", ".csv", ".parquet"])
@pytest.mark.parametrize("names", [("w.1", "w.2"), ("river", "firm")])
@pytest.mark.parametrize(
    ("origin", "kind", "accuracy"), [("discovered", "clusters", 1), ("trained", "senses", 0)]
)
def test_tags_are_scored_by_their_origin_whatever_their_names(
    tmp_path, suffix, names, origin, kind, accuracy
):
    first, second = names
    (tmp_path / "gold.key").write_text(GOLD.replace("a", first).replace("b", second))
    line = {"left": "a ", "keyword": "w", "right": " b"}
    tags = write_answers(tmp_path / f"t{suffix}", [second, second, first, first], origin, **line)
    result = score(tmp_path / "gold.key", tags, resamples=0)
    assert (result.kind, result.accuracy) == (kind, accuracy)


@pytest.mark.parametrize(
    ("gold", "predicted", "kind"),
    [
        ("w.1 w.1 w.2 w.2", "w.2 w.2 w.1 w.1", "clusters"),
        ("1 1 2 2", "0 0 1 7", "clusters"),
        ("river river firm firm", "left left right right", "clusters"),
        ("river river river river", "firm firm tilt firm", "senses"),
        ("river river firm firm", "tilt tilt tilt tilt", "senses"),
        ("river river firm firm", "tilt tilt tilt firm", "senses"),
    ],
)
def test_a_key_without_an_origin_goes_by_its_names(scored, gold, predicted, kind):
    keys = ("".join(f"w {n} {s}\n" for n, s in enumerate(x.split())) for x in (gold, predicted))
    assert scored(*keys, resamples=0).kind == kind


def test_any_of_several_answers_is_right_but_a_flag_is_none(scored, tmp_path):
    answers = [["P", "a"], ["a", "b"], ["b"]]
    instances = "".join(
        f'<instance id="w.{n}">{"".join(f"<answer senseid={s!r}/>" for s in senses)}'
        "<context><head>w</head></context></instance>"
        for n, senses in enumerate(answers)
    )
    gold = f'<lexelt item="w">{instances}</lexelt>'
    assert scored(gold, "w w.0 a\nw w.1 b\nw w.2 b", "gold.xml").accuracy == 1
    assert scored(gold, "w w.0 P\nw w.1 a\nw w.2 b", "gold.xml").accuracy == pytest.approx(2 / 3)
    assert scored("w 1 P a b\nw 2 a/0.9 b/0.1", "w 1 b\nw 2 b").accuracy == 0.5
    test = read_instances([tmp_path / "gold.xml"])
    assert score_answers(test, ["a", "b", "b"]).overall["accuracy"] == 1


def test_two_column_keys_take_their_words_from_sense_keys(scored):
    gold = "d0.t0 art%1:06:00:: art%1:04:00::\nd0.t1 run%2:38:00::\n"
    result = scored(gold, "d0.t1 run%2:41:00::\nd0.t0 art%1:04:00::\n", "all.gold.key.txt")
    assert {word: each["accuracy"] for word, each in result.words.items()} == {
        "art.n": 1,
        "run.v": 0,
    }


def test_a_table_without_ids_may_be_sorted_and_renamed_after_tagging(tmp_path):
    rows = ["bow,a bow,knot", "bow,to bow,bend", "bow,a bow,knot", "bow,we bow,bend"]
    (tmp_path / "a.csv").write_text("\n".join(["word,text,sense", *rows]))
    (tmp_path / "b.csv").write_text("\n".join(["word,text,sense", *sorted(rows, reverse=True)]))
    tags = [{"id": i.id, "sense": i.sense} for i in read_instances([tmp_path / "a.csv"])]
    result = score(tmp_path / "b.csv", tags)
    assert (result.instances, result.accuracy) == (4, 1)


def test_frames_score_as_files_do_and_as_training_does(scored):
    senses, answers = [*"aaab"], [*"bbab"]
    gold = pd.DataFrame({"word": "w", "text": "w", "sense": senses}, [*"1234"])
    result = score(gold, pd.DataFrame({"id": [1, 2, 3, 4], "prediction": answers}))
    keys = ("".join(f"w {n} {s}\n" for n, s in enumerate(x, 1)) for x in (senses, answers))
    assert result == scored(*keys)
    trained = score_answers(read_instances(gold), answers).overall
    assert (result.accuracy, result.rare_recall) == (0.5, 1)
    assert trained == {name: getattr(result, name) for name in trained}


def test_one_word_shows_its_confusion_table_as_plain_text(scored):
    key = GOLD + "[b]v v.1 [/red]\n"
    result = scored(key, key, word="[b]v")
    console = Console(record=True)
    console.print(result)
    assert (list(result.words), result.extra) == (["[b]v"], [])
    assert console.export_text().count("[/red]") == 2


@pytest.mark.parametrize(
    ("predicted", "options", "message"),
    [
        ("w x.1 a", {}, "No labelled id"),
        ("", {}, "no senses"),
        (GOLD, {"word": "q"}, "no word 'q'"),
    ],
)
def test_nothing_to_compare_is_an_error(scored, predicted, options, message):
    with pytest.raises(WsdError, match=message):
        scored(GOLD, predicted, **options)


def test_a_cluster_gives_the_same_figures(scored, cluster):
    predicted = GOLD.replace("w.2 a", "w.2 b")
    assert scored(GOLD, predicted, workers=1) == scored(GOLD, predicted)
    assert "resample" in cluster.timings


def test_the_command_scores_tags_against_instances(wsd, tmp_path):
    (tmp_path / "gold.csv").write_text("word,text,sense\nbow,a bow,knot\nbow,to bow,bend\n")
    (tmp_path / "tags.jsonl").write_text('{"id": "bow.gold.1", "word": "bow", "sense": "knot"}\n')
    result = wsd("score", tmp_path / "gold.csv", tmp_path / "tags.jsonl")
    assert (result["accuracy"], result["missing"]) == (0.5, ["bow.gold.2"])
    assert "no such file" in wsd("score", tmp_path / "no", tmp_path / "tags.jsonl", fails=True)


@pytest.mark.parametrize(
    ("key", "paired_f", "v_measure"),
    [("mfs_all", 63.4, 0), ("random1", 32.1, 4.6), ("1cl1inst", 0, 31.7)],
)
def test_semeval_2010_baselines(shared, key, paired_f, v_measure):
    folder = shared / "labelled" / "semeval-2010-task14"
    result = score(folder / "gold.key", folder / "baselines" / f"{key}.key", resamples=0)
    assert round(100 * result.paired_f, 1) == paired_f
    assert round(100 * result.v_measure, 1) == v_measure
