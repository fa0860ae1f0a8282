import lxml.html
import numpy as np
from rich.console import Console

from wsd_dask.report.page import write_page
from wsd_dask.report.plots import bar_chart
from wsd_dask.report.tables import Table

TABLE = Table(
    "[bold]Scores",
    ["<i>Word", "Count", "Accuracy"],
    [
        ["[red]银行", np.int64(12000), "75.9 ± 0.3"],
        ["<script>", 7, np.float32(0.5)],
        ["x", None, ""],
    ],
    note="[/]A note",
)


def test_terminal_table_is_literal_with_figures_on_the_right():
    console = Console(width=80)
    with console.capture() as captured:
        console.print(TABLE)
    shown = captured.get()
    for text in ["[bold]Scores", "[red]银行", "12,000", "0.50", "[/]A note"]:
        assert text in shown
    assert TABLE.alignments() == ["left", "right", "right"]


def test_page_holds_its_parts_in_order_as_text(tmp_path):
    plot = bar_chart(["<a>"], {"s": [1]}, title="Bars", y_label="Up")
    write_page(tmp_path / "page.html", "<u>Study", ["<svg>Prose", plot, TABLE])
    page = lxml.html.parse(tmp_path / "page.html").getroot()
    assert [part.tag for part in page.find(".//main")] == ["h1", "p", "figure", "section"]
    assert page.findtext(".//h1") == "<u>Study"
    assert page.findtext(".//p") == "<svg>Prose"
    assert page.xpath("//td[1]/text()") == ["[red]银行", "<script>", "x"]
    assert len(page.xpath("//svg")) == 1
    assert not page.xpath("//script | //a | //i | //u")
