"""Reading the sense report, as people do, in headless Chromium."""

from dataclasses import replace

import pyarrow as pa
import pytest

from tests.report.pages import BANK, DATED, MEAL, click_line, expect, expect_lines, summary

MARKUP = "</script><img src=x><b>\"'&amp;{{ 1 }}<!--"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


def test_cards_describe_the_senses_and_lead_to_their_lines(report):
    page = report(BANK)
    expect(page.locator(".card .share")).to_have_text(["50%", "25%", "25%"])
    card = page.locator(".card").first
    expect(card.locator(".kwic")).to_have_text(
        ["a savings bank lent $5 (net)", "one central bank cut rates"]
    )
    card.locator(".kwic").first.click()
    expect(card.get_by_text("bank.1, 100% sure")).to_be_visible()
    card.get_by_role("button", name="a savings bank", exact=True).click()
    expect_lines(page, 0)
    card.get_by_role("button", name="2 occurrences").click()
    expect_lines(page, 0, 2)


def test_search_is_literal_and_ignores_case_and_spacing(report):
    page = report(BANK)
    for query, scope, found, marked in [
        ("river", "line", [1, 3], ["River", "river"]),
        ("river bank was", "line", [1], ["River", "bank", "was"]),
        ("$5 (", "line", [0], ["$5 ("]),
        ("isn't", "line", [3], ["isn’t"]),
        (".*", "line", [], []),
        ("river", "left", [1], ["River"]),
        ("river", "right", [3], ["river"]),
        ("doc2", "source", [2], ["doc2"]),
    ]:
        page.fill("#search", query)
        page.select_option("#scope", scope)
        expect_lines(page, *found)
        expect(page.locator("#lines mark")).to_have_text(marked)


def test_search_takes_whole_words_unless_asked_for_parts(report):
    lefts = [
        "the driver ",
        "Roe v. ",
        "a river's ",
        "rivers ",
        "ériver ",
        "这river的",
        "ＲＩＶＥＲ ",
    ]
    page = report(summary("court", [(left, "", 0) for left in lefts]))
    page.fill("#search", "v")
    expect_lines(page, 1)
    page.fill("#search", "river")
    expect_lines(page, 2, 5, 6)
    page.check("#parts")
    expect_lines(page, 0, 2, 3, 4, 5, 6)


def test_blanks_in_a_chinese_query_and_words_that_stand_apart(report):
    page = report(summary("清零", [("动态", "政策", 0), ("动态 ", "", 0), ("病例", "的政策", 0)]))
    for query in ["动态 清零", "动态清零", " 动态\u3000清零 "]:
        page.fill("#search", query)
        expect_lines(page, 0, 1)
        expect(page.locator("#loose")).to_be_hidden()
    page.fill("#search", "政策 病例")
    expect_lines(page, 2)
    expect(page.locator("#loose")).to_be_visible()


def test_every_button_on_a_card_finds_lines(report):
    word = summary("mercury", [("In ", "’s orbit", 0), ("a ", " lamp", 1)])
    terms = {"collocations": ["mercury 's orbit"], "telling_words": ["orbit", "sun", "lamp"]}
    page = report(replace(word, senses=[replace(word.senses[0], **terms), word.senses[1]]))
    buttons = page.locator(".card").first.locator("button.term")
    expect(buttons).to_have_text(["orbit", "mercury 's orbit"])
    for each in buttons.all():
        each.click()
        expect_lines(page, 0)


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


@pytest.mark.parametrize("device", [{}, PHONE])
def test_a_chosen_line_opens_its_paragraph_beneath_it(report, device):
    count = 600  # more than one block of paragraphs
    word = summary(
        "bank",
        [(f"then {row} the ", " shut", 0) for row in range(count)],
        before=[f"It rained on day {row}, and then {row} the " for row in range(count)],
        after=[" shut for $& good."] * count,
        title=["Floods"] * count,
        date=["1998-03-15"] * count,
    )
    page = report(word, **device)
    page.press("#lines", "End")
    detail = page.locator("#lines .current .detail")
    expect(detail.locator(".quotation")).to_have_text(
        "It rained on day 599, and then 599 the bank shut for $& good."
    )
    expect(detail.locator(".caption")).to_contain_text("Floods1998-03-15")
    expect(detail).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#confirm")).to_be_in_viewport()
    page.press("#lines", "Home")
    click_line(page, 5)
    expect(detail).to_contain_text("day 5,")
    expect(detail).to_be_in_viewport(ratio=0.99)


def test_the_address_and_the_history_hold_word_sense_and_search(report):
    page = report(MEAL, BANK, address="#Bank")
    expect(page.locator("h1")).to_have_text("bank")
    page.locator("#sense-filter button").nth(1).click()
    page.locator("#search").press_sequentially("rates")
    assert page.url.endswith("#bank?sense=bank.1&search=rates")
    page.reload()
    expect_lines(page, 2)
    page.get_by_role("option", name="饭").click()
    expect(page.locator("h1")).to_have_text("饭")
    for lines, search in [([2], "rates"), ([0, 2], ""), ([0, 1, 2, 3], "")]:
        page.go_back()
        expect_lines(page, *lines)
        expect(page.locator("#search")).to_have_value(search)


def test_an_address_reaches_dates_and_fields_and_names_a_missing_word(report):
    fields = pa.array(["a&b", "a&b", "c", "a&b"])
    word = replace(DATED, lines=DATED.lines.append_column("field:source", fields))
    page = report(word, address="#bank?from=2020-02&field=source&value=a%26b&sort=nonsense")
    expect_lines(page, 1, 3)
    expect(page.locator("#lines")).to_be_in_viewport()
    page.goto(page.url.split("#")[0] + "#100%")
    expect(page.locator("#message")).to_have_text("This report does not have “100%”.")
    page.go_back()
    expect_lines(page, 1, 3)


def test_the_search_box_is_near_by_keyboard(report):
    page = report(BANK, MEAL)
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.locator("#search")).to_be_focused()
    page.press("#lines", "/")
    page.keyboard.type("blood\n")
    expect(page.locator("#lines")).to_be_focused()
    expect(page.locator("#lines .current")).to_contain_text("doc3")


def test_the_map_chooses_a_line_or_a_region(report):
    page = report(BANK)
    corner = {"x": page.locator("#map").bounding_box()["width"] - 10, "y": 10}
    page.hover("#map", position=corner)
    expect(page.locator("#map-tip")).to_contain_text("a blood bank")
    page.click("#map", position=corner)
    expect(page.locator("#lines .detail")).to_contain_text("doc3")

    middle = {"x": corner["x"] / 5, "y": page.locator("#map").bounding_box()["height"] * 0.8}
    page.drag_and_drop("#map", "#map", source_position=middle, target_position=corner | {"y": 40})
    expect_lines(page, 1, 2)
    page.get_by_role("button", name="A region of the map").click()
    expect_lines(page, 0, 1, 2, 3)


def test_the_time_chart_has_a_legend_and_filters(report):
    page = report(DATED)
    for _ in range(3):
        page.press(".timeline", "ArrowRight")
    expect(page.locator(".timeline .tip > *")).to_have_text(
        ["Mar 2020: 2 occurrences", "2. the River: 50%", "3. a blood: 50%"]
    )
    page.press(".timeline", "Enter")
    expect_lines(page, 1, 3)
    page.locator(".period").first.click()
    expect_lines(page, 0, 2)
    page.locator(".period").last.click(modifiers=["Shift"])
    expect_lines(page, 0, 1, 2, 3)
    legend = page.locator(".legend button")
    expect(legend).to_have_text(["1. a savings", "2. the River", "3. a blood"])
    legend.last.click()
    expect_lines(page, 3)


def test_no_two_senses_share_a_colour(report):
    page = report(summary("set", [(f"w{sense} ", "", sense) for sense in range(40)]))
    dots = page.locator("#sense-filter .dot")
    colours = dots.evaluate_all("all => all.map(dot => getComputedStyle(dot).backgroundColor)")
    assert len(set(colours)) == 40


def test_the_theme_follows_the_system_until_it_is_switched(report):
    page = report(BANK, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 28)")
    page.click("#open-files")
    page.click("#theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(250, 249, 246)")


def test_page_says_when_lines_are_a_sample_and_hides_an_undated_timeline(report):
    page = report(replace(MEAL, occurrences=12_000))
    expect(page.locator("#sample")).to_have_text("A random sample of 3 of the 12,000 occurrences.")
    expect(page.locator("#timeline")).to_be_hidden()


def test_long_lists_draw_few_rows_and_are_reached_by_keyboard(report):
    long = summary("long", [("a ", f" b{number}", number % 2) for number in range(20_000)])
    page = report(
        *(replace(BANK, word=f"word{number}", lineage=f"m{number}") for number in range(300)), long
    )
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
    word = summary(MARKUP, [(MARKUP, MARKUP, 0)], title=[MARKUP])
    page = report(word, BANK, title=MARKUP, facts={MARKUP: MARKUP}, failures={MARKUP: MARKUP})
    click_line(page, 0)
    for place in ["h1", ".report-title", "#failures dd", "footer dd", "#lines .left", "cite"]:
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.title() == MARKUP
    assert page.locator("img").count() == 0


def test_nothing_overflows_a_phone(report):
    page = report(summary("w" * 60, [("x" * 90 + " ", " y", 0), ("z ", "", 1)]), MEAL, **PHONE)
    click_line(page, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_report_of_failures_alone(report):
    page = report(failures={"zzyzx": "It does not occur."})
    expect(page.locator("#message")).to_have_text("No word has senses to show.")
    expect(page.locator("#failures")).to_contain_text("It does not occur.")
