import pytest
from rich.console import Console

from wsd_dask.api.score import score
from wsd_dask.errors import WsdError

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
