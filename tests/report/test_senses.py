"""The sense report, used as people use it, in headless Chromium."""

import csv
import shutil
from dataclasses import replace

import pyarrow as pa
import pytest

from wsd_dask.discrimination.summary import Line, Sense, WordSummary
from wsd_dask.formats.tables import read_table
from wsd_dask.report.senses import pack_word, write_report

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKUP = "</script><img src=x><b>\"'&amp;{{ 1 }}<!--"


def summary(word, contexts, timeline=None):
    """A word with a line for each ``(left, right, sense)``, along the map's diagonal."""
    lines = [
        Line(left, word, right, f"doc{number}", 1 - number / (2 * len(contexts)))
        for number, (left, right, _) in enumerate(contexts)
    ]
    labels = [sense for *_, sense in contexts]
    senses = []
    for sense in range(max(labels) + 1):
        own = [line for line, label in zip(lines, labels, strict=True) if label == sense]
        cue = own[0].left.strip()
        terms = [cue], [cue], [own[0].left + word]
        share = len(own) / len(lines)
        senses.append(Sense(f"{word}.{sense + 1}", cue, len(own), share, *terms, own[:1], own[-1:]))
    rows = [
        vars(line) | {"title": None, "date": None, "sense": label, "x": place, "y": place}
        for place, (line, label) in enumerate(zip(lines, labels, strict=True))
    ]
    return WordSummary(word, len(lines), senses, pa.Table.from_pylist(rows), timeline or {})


BANK = summary(
    "bank",
    [
        ("a savings ", " lent $5 (net)", 0),
        ("the River\n", " was muddy", 1),
        ("one central ", " cut rates", 0),
        ("a blood ", " isn’t a river", 2),
    ],
    {"2020-01": [2, 0, 0], "2020-03": [0, 1, 1]},
)
MEAL = summary("饭", [("做", "很难", 0), ("吃", "了吗", 0), ("米", "熟了", 1)])


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def report(browser, tmp_path):
    """Write and open a report. The test fails if the page logs an error or fetches anything."""
    path, faults = tmp_path / "report.html", []
    page = browser.new_page(offline=True)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))

    def show(*summaries, title="Senses", facts=None, failures=None):
        packed = map(pack_word, summaries)
        write_report(path, packed, title=title, facts=facts or {}, failures=failures or {})
        page.goto(path.as_uri())
        expect(page.locator("#word" if summaries else "#message")).to_be_visible()
        return page

    yield show
    page.close()
    assert not faults


def expect_lines(page, *numbers):
    expect(page.locator("#lines .source")).to_have_text([f"doc{number}" for number in numbers])


def download(page):
    with page.expect_download() as started:
        page.click("#download")
    assert started.value.suggested_filename == "senses.csv"
    return started.value.path()


def test_cards_describe_the_senses_and_lead_to_their_lines(report):
    page = report(BANK)
    expect(page.locator(".card .share")).to_have_text(["50%", "25%", "25%"])
    card = page.locator(".card").first
    expect(card.locator(".kwic")).to_have_text(
        ["a savings bank lent $5 (net)", "one central bank cut rates"]
    )
    card.locator(".kwic").first.click()
    expect(card.get_by_text("100% sure · doc0")).to_be_visible()
    card.get_by_role("button", name="a savings bank", exact=True).click()
    expect_lines(page, 0)


def test_search_is_literal_and_ignores_case_and_spacing(report):
    page = report(BANK)
    for query, scope, found, marked in [
        ("river", "whole", [1, 3], ["River", "river"]),
        ("river bank was", "whole", [1], ["River", "bank", "was"]),
        ("$5 (", "whole", [0], ["$5 ("]),
        ("isn't", "whole", [3], ["isn’t"]),
        (".*", "whole", [], []),
        ("river", "left", [1], ["River"]),
        ("river", "right", [3], ["river"]),
        ("doc2", "source", [2], ["doc2"]),
    ]:
        page.fill("#search", query)
        page.select_option("#scope", scope)
        expect_lines(page, *found)
        expect(page.locator("#lines mark")).to_have_text(marked)


def test_sorting_and_filtering_by_sense(report):
    page = report(BANK, MEAL)
    for order, lines in [("left", [3, 2, 1, 0]), ("right", [2, 3, 0, 1]), ("typical", range(4))]:
        page.select_option("#sort", order)
        expect_lines(page, *lines)
    page.select_option("#sort", "doubtful")
    page.locator("#sense-filter button").nth(1).click()
    expect_lines(page, 2, 0)
    page.get_by_role("option", name="饭").click()
    page.select_option("#sort", "left")
    expect_lines(page, 1, 2, 0)  # by pinyin: chi, mi, zuo


def test_names_merge_senses_survive_a_reload_and_download(report):
    page = report(BANK, MEAL)
    page.get_by_label("Name for bank.1").fill('=money, "cash"')
    page.get_by_label("Name for bank.3").fill(' =money,  "cash" ')
    first_download = download(page)
    page.reload()
    expect(page.locator("#totals")).to_have_text("2 senses in 4 occurrences")
    page.locator("#sense-filter button").nth(1).click()
    expect_lines(page, 0, 2, 3)

    file = download(page)
    assert file.read_bytes() == first_download.read_bytes()
    assert [tuple(row.values()) for _, row in read_table(file, ["word", "sense", "name"])] == [
        ("bank", "bank.1", '=money, "cash"'),
        ("bank", "bank.2", "bank.2"),
        ("bank", "bank.3", '=money, "cash"'),
        ("饭", "饭.1", "饭.1"),
        ("饭", "饭.2", "饭.2"),
    ]
    rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
    assert rows[:2] == [["word", "sense", "name"], ["bank", "bank.1", '\'=money, "cash"']]

    page.get_by_label("Name for bank.3").fill("")
    expect(page.locator("#totals")).to_have_text("3 senses in 4 occurrences")


def test_names_do_not_pass_to_the_senses_of_another_run(report):
    report(BANK).get_by_label("Name for bank.1").fill("money")
    page = report(summary("bank", [("the river ", "", 0)]))
    expect(page.get_by_label("Name for bank.1")).to_have_value("bank.1")


def test_map_and_timeline_answer_the_pointer_and_keys(report):
    page = report(BANK)
    corner = {"x": page.locator("#map").bounding_box()["width"] - 10, "y": 10}
    page.hover("#map", position=corner)
    expect(page.locator("#map-tip")).to_contain_text("a blood bank")
    page.click("#map", position=corner)
    expect(page.locator("#detail")).to_contain_text("doc3")

    page.mouse.move(0, 0)
    for _ in range(3):
        page.press("#timeline", "ArrowRight")
    expect(page.locator("#timeline-tip > *")).to_have_text(
        ["Mar 2020: 2 occurrences", "2. the River: 50%", "3. a blood: 50%"]
    )


def test_page_says_when_lines_are_a_sample_and_hides_an_undated_timeline(report):
    page = report(replace(MEAL, occurrences=12_000))
    expect(page.locator("#sample")).to_have_text("A random sample of 3 of the 12,000 occurrences.")
    expect(page.locator("#timeline")).to_be_hidden()


def test_long_lists_draw_few_rows_and_are_reached_by_keyboard(report):
    long = summary("long", [("a ", f" b{number}", number % 2) for number in range(20_000)])
    page = report(*(replace(BANK, word=f"word{number}") for number in range(300)), long)
    page.fill("#word-filter", "LON")
    page.press("#word-filter", "Enter")
    expect(page.locator("#line-count")).to_have_text("20,000 lines")
    page.press("#lines", "End")
    expect(page.locator("#lines [aria-selected=true]")).to_contain_text("b19999")
    expect(page.locator("#lines [aria-selected=true]")).to_be_in_viewport()
    page.reload()
    expect(page.locator("h1")).to_have_text("long")
    page.press("#word-list", "ArrowUp")
    expect(page.locator("h1")).to_have_text("word299")
    assert page.locator(".row").count() < 100


def test_text_is_never_markup(report):
    word = summary(MARKUP, [(MARKUP, MARKUP, 0)])
    page = report(word, BANK, title=MARKUP, facts={MARKUP: MARKUP}, failures={MARKUP: MARKUP})
    for place in ["h1", ".report-title", "#failures dd", "footer dd", "#lines .left"]:
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.title() == MARKUP
    assert page.locator("img").count() == 0


def test_nothing_overflows_a_phone(report):
    page = report(summary("w" * 60, [("x" * 90 + " ", " y", 0), ("z ", "", 1)]), MEAL)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_report_of_failures_alone(report):
    page = report(failures={"zzyzx": "It does not occur."})
    expect(page.locator("#message")).to_have_text("No word has senses to show.")
    expect(page.locator("#failures")).to_contain_text("It does not occur.")
