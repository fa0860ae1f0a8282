"""A headless Chromium, and reports to open in it."""

import shutil

import pytest

from wsd_dask.report.senses import pack_word, write_report


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def visit(browser):
    """Open a page in a tab. Tabs with one ``profile`` share storage, as those of one browser do.

    The test fails if a page logs an error or fetches anything.
    """
    profiles, faults = {}, []

    def open_tab(path, address="", profile="first", **settings):
        if profile not in profiles:
            profiles[profile] = browser.new_context(offline=True, **settings)
        page = profiles[profile].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
        page.goto(path.as_uri() + address)
        page.locator("#message", has_text="Loading").wait_for(state="hidden")
        return page

    yield open_tab
    for profile in profiles.values():
        profile.close()
    assert not faults


@pytest.fixture
def report(visit, tmp_path):
    """Write a report of these summaries, and open it."""

    def show(*summaries, title="Senses", facts=None, failures=None, **tab):
        path, packed = tmp_path / "report.html", map(pack_word, summaries)
        write_report(path, packed, title=title, facts=facts or {}, failures=failures or {})
        return visit(path, **tab)

    return show
