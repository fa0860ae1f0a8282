"""The whole loop: correct in the browser, run the real command, and open the next report."""

import pyarrow.parquet as pq
import pytest

import wsd_dask
from tests.corpora import index_in_shards, make_documents
from tests.report.pages import cells, click_line, download, expect


@pytest.fixture
def store(cluster, tmp_path):
    return index_in_shards(make_documents(), tmp_path, 1).store


def test_corrections_reach_the_model_and_none_is_lost_on_the_way(store, wsd, visit, tmp_path):
    folder = tmp_path / "senses"
    wsd_dask.discover(store, ["bank"], senses=2, output=folder)
    page = visit(folder / "report.html")
    for button in page.locator("button.term").all()[::4]:
        button.click()
        expect(page.locator("#lines mark").first).to_be_visible()
    page.get_by_label("Name for bank.1").fill("=one")
    page.click("#start-queue")
    page.keyboard.type("\n\n0nodd\n")
    first = download(page)
    page.get_by_label("Name for bank.2").fill("two")  # and not downloaded

    refined = wsd("refine", folder, store, "-o", folder, "--labels", first)
    senses = refined["words"]["bank"]["senses"]
    assert [sense["id"] for sense in senses] == ["bank.1", "bank.2", "bank.none", "bank.3"]
    page = visit(folder / "report.html", "#bank?only=checked")
    expect(page.locator(".card .name")).to_have_text(["=one", "two", "none of these", "odd"])
    expect(page.locator("#lines .checked")).to_have_count(4)
    assert cells(download(page), "sense", "name") == [("bank.2", "two")]

    other = visit(folder / "report.html", "#bank?sense=odd&only=checked", profile="other")
    click_line(other, 0)
    other.keyboard.press("Delete")
    both = [download(page), download(other)]
    refined = wsd_dask.refine(folder, store, labels=both, output=folder)
    assert set(pq.read_table(refined.tags)["sense"].to_pylist()) == {"=one", "two", "none of these"}
    page = visit(folder / "report.html")
    columns = "word", "sense", "name", "occurrences", "collocations", "example_1", "example_3"
    assert cells(download(page, "#inventory-csv"), *columns) == cells(
        folder / "inventory.csv", *columns
    )
