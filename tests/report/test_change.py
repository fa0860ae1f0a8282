import pytest

import wsd_dask
from tests.change.test_compare import senses  # noqa: F401


@pytest.fixture
def page(senses, visit, tmp_path):  # noqa: F811
    def show(by, address=""):
        wsd_dask.compare(senses, by=by, output=tmp_path / by)
        return visit(tmp_path / by / "change.html", address)

    return show


def test_it_shows_the_gained_sense_and_leads_to_its_lines(page):
    shown = page("year")
    assert shown.inner_text("#heading") == "harp"
    assert "2002" in shown.inner_text("#figures")
    gained = shown.locator(".sense", has=shown.locator(".verdict", has_text="gained"))
    before, after = gained.locator(".sides > div").all()
    assert (before.locator(".quotation").count(), after.locator(".quotation").count()) == (0, 3)
    uses = after.locator("a").inner_text().split()[0]
    after.locator("a").click()
    shown.locator("#line-count", has_text=f"{uses} of").wait_for()


def test_the_address_keeps_the_word_and_users_text_stays_text(page):
    shown = page("paper", "#loan")
    assert shown.inner_text("#heading") == "loan"
    assert "<b>Times</b>" in shown.inner_text("#senses")
    shown.fill("#word-filter", "ban")
    shown.click("#word-list .row")
    shown.locator("#heading", has_text="bank").wait_for()
    shown.go_back()
    shown.locator("#heading", has_text="loan").wait_for()
