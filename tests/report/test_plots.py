from xml.etree import ElementTree

import pytest

from wsd_dask.report.plots import bar_chart, line_chart

AWKWARD = ["<b>&amp;", "$5 or $6", "_private", "银行"]
LABELS = {"title": "Title", "y_label": "Up"}


def texts(svg):
    return {node.text: node for node in ElementTree.fromstring(svg).findall(".//{*}text")}


@pytest.mark.filterwarnings("error")
def test_labels_stay_text():
    lines = line_chart(
        {name: [(x, 1.0) for x in "ab"] for name in AWKWARD}, x_label="Along", **LABELS
    )
    bars = bar_chart(AWKWARD, {"one": [1, 2, 3, 4]}, errors={"one": [1, 0, 1, 0]}, **LABELS)
    assert {*AWKWARD, "a", "b", "Title", "Along", "Up"} <= set(texts(lines))
    assert {*AWKWARD, "one"} <= set(texts(bars))


@pytest.mark.parametrize(("xs", "ratio"), [((10, 20, 40), 2), (("10", "20", "40"), 1)])
def test_numbers_are_to_scale_and_categories_evenly_spaced(xs, ratio):
    svg = line_chart({"time": [(x, 0.5) for x in xs]}, x_label="Workers", **LABELS)
    a, b, c = (float(texts(svg)[str(x)].get("x")) for x in xs)
    assert (c - b) / (b - a) == pytest.approx(ratio)


def test_only_the_reference_is_dashed():
    series, ideal = {"job": [(1, 1), (2, 1.8)]}, ("Ideal", [(1, 1), (2, 2)])
    assert "dasharray" not in line_chart(series, x_label="Workers", **LABELS)
    svg = line_chart(series, x_label="Workers", reference=ideal, **LABELS)
    assert "dasharray" in svg
    assert "Ideal" in texts(svg)


def test_the_same_data_give_the_same_file():
    assert bar_chart(["a"], {"s": [1]}, **LABELS) == bar_chart(["a"], {"s": [1]}, **LABELS)
