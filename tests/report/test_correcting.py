"""Correcting senses in the report, and the files that leave it."""

import zipfile

from python_calamine import CalamineWorkbook

from tests.report.pages import (
    BANK,
    DATED,
    MEAL,
    cells,
    click_line,
    download,
    expect,
    expect_lines,
    expect_senses,
    summary,
)
from wsd_dask.formats.tables import read_table

FOUND = "bank.1", "bank.2", "bank.1", "bank.3"


def test_keys_move_confirm_and_undo(report):
    page = report(DATED)
    for key in ["ArrowDown", "2", "Enter", "0", "n"]:
        page.press("#lines", key)
    page.keyboard.type("store\n")
    expect_senses(page, "bank.2", "bank.2", "none of these", "store")
    expect(page.locator("#lines .checked")).to_have_count(4)
    expect(page.locator("#totals")).to_have_text("2 senses in 4 occurrences")
    expect(page.locator(".card .share")).to_have_text(["0%", "50%", "0%", "25%", "25%"])
    page.press(".timeline", "ArrowRight")
    expect(page.locator(".timeline .tip div")).to_have_text(
        ["2. the River: 50%", "none of these: 50%"]
    )
    assert cells(download(page), "sense", "left", "keyword", "document") == [
        ("bank.2", "a savings ", "bank", "doc0"),
        ("bank.2", "the River ", "bank", "doc1"),
        ("none of these", "one central ", "bank", "doc2"),
        ("store", "a blood ", "bank", "doc3"),
    ]

    page.reload()
    expect(page.locator("#lines .checked")).to_have_count(4)
    for _ in range(4):
        page.keyboard.press("Control+z")
    expect_senses(page, *FOUND)
    expect(page.locator(".card")).to_have_count(3)
    page.keyboard.press("Control+Shift+z")
    expect_senses(page, "bank.2", *FOUND[1:])


def test_a_selection_moves_as_one_step(report):
    page = report(BANK)
    target = page.locator("#targets button")
    click_line(page, 0)
    click_line(page, 2, modifiers=["Shift"])
    target.nth(2).click()
    expect_senses(page, *["bank.3"] * 4)
    page.click("#undo")
    expect_senses(page, *FOUND)

    for position in (0, 3):
        page.locator("#lines .box").nth(position).click()
    target.nth(1).click()
    expect_senses(page, "bank.2", "bank.2", "bank.1", "bank.2")

    for key in ["Home", "Space", "ArrowDown", "ArrowDown", "Space", "3"]:
        page.press("#lines", key)
    expect_senses(page, "bank.3", "bank.2", "bank.3", "bank.2")

    page.fill("#search", "river")
    page.click("#select-all")
    target.nth(0).click()
    page.fill("#search", "")
    expect_senses(page, "bank.3", "bank.1", "bank.3", "bank.1")
    for key in ["Control+a", "Delete"]:
        page.press("#lines", key)
    expect_senses(page, *FOUND)


def test_the_queue_is_worked_through_by_keyboard(report):
    page = report(BANK)
    page.click("#start-queue")
    expect_lines(page, 3, 2, 1, 0)
    page.keyboard.type("1\n\n")
    expect(page.locator("#queue-count")).to_have_text("1")
    page.keyboard.press("Enter")
    expect(page.locator("#sample")).to_contain_text("All checked")
    expect_senses(page, "bank.1", "bank.1", "bank.2", "bank.1")


def test_names_head_their_cards_and_merge_in_any_letter_case(report):
    page = report(BANK, MEAL)
    page.get_by_label("Name for bank.1").press_sequentially("x")
    page.get_by_label("Name for bank.1").fill('=Straße, "cash"')
    page.get_by_label("Name for bank.3").fill(' =STRASSE,  "cash" ')
    page.reload()
    expect(page.locator(".card .name")).to_have_text(
        ['=Straße, "cash"', "the River", '=Straße, "cash"']
    )
    expect(page.locator("#totals")).to_have_text("2 senses in 4 occurrences")
    page.locator("#sense-filter button").nth(1).click()
    expect_lines(page, 0, 2, 3)

    file = download(page)
    assert cells(file, "name")[0] == ('\'=Straße, "cash"',)
    assert [(row["sense"], row["name"]) for _, row in read_table(file, ["sense", "name"])] == [
        ("bank.1", '=Straße, "cash"'),
        ("bank.3", '=STRASSE, "cash"'),
    ]
    for _ in range(2):
        page.click("#undo")
    expect(page.locator(".card .name")).to_have_text(["a savings", "the River", "a blood"])


def test_two_tabs_keep_each_other_s_work(report):
    first, second = report(BANK), report(BANK)
    first.get_by_label("Name for bank.1").fill("money")
    second.get_by_label("Name for bank.2").fill("shore")
    click_line(first, 3)
    first.keyboard.press("2")
    for page in (first, second):
        expect_senses(page, "money", "shore", "money", "shore")
    assert download(first).read_bytes() == download(second).read_bytes()


def test_a_second_browser_adds_to_the_first_s_download(report, tmp_path):
    first, second = report(BANK, MEAL), report(BANK, MEAL, profile="second")
    first.get_by_label("Name for bank.1").fill('-money; "cash"')
    click_line(first, 1)
    first.keyboard.type("nedge\n")
    first.get_by_label("Name for edge").fill("岸")
    second.get_by_label("Name for bank.3").fill("store")
    assert cells(download(second), "sense", "name") == [("bank.3", "store")]

    second.set_input_files("#load-file", download(first))
    expect_senses(second, '-money; "cash"', "岸", '-money; "cash"', "store")
    assert len(cells(download(second), "sense")) == 3

    retyped = tmp_path / "retyped.csv"
    retyped.write_text(
        "Notes\n\nWord;Sense;Name;Left;Keyword;Right\nBANK;Store;;one central;bank;cut rates\n;;\n"
    )
    second.set_input_files("#load-file", retyped)
    expect_senses(second, '-money; "cash"', "岸", "store", "store")
    for content, message in [
        (b"a,b\n1,2", "not a file of corrections"),
        (b"\xc7\xae\xff", "UTF-8"),
    ]:
        retyped.write_bytes(content)
        second.set_input_files("#load-file", retyped)
        expect(second.locator("#notice")).to_contain_text(message)


def test_corrections_do_not_pass_to_the_senses_of_another_run(report):
    page = report(BANK)
    page.get_by_label("Name for bank.1").fill("money")
    other = report(summary("bank", [("the river ", "", 0)]))
    other.set_input_files("#load-file", download(page))
    expect(other.locator("#notice")).to_contain_text("Left out 1")
    expect(other.get_by_label("Name for bank.1")).to_have_value("bank.1")


def test_the_page_says_when_the_browser_cannot_keep_the_work(report):
    page = report(BANK)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.get_by_label("Name for bank.1").fill("money")
    expect(page.locator("#at-risk")).to_be_visible()
    assert cells(download(page), "name") == [("money",)]
    expect(page.locator("#at-risk")).to_be_hidden()


def sheet(path):
    assert zipfile.ZipFile(path).testzip() is None
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def test_the_lines_shown_export_with_their_cells_as_text(report):
    contexts = [("=1+1 <&>\n", " 河\x01 _x0041_", 0), ("not this ", "", 1)]
    page = report(summary("bank", contexts, document=["007", "8"], title=["1-2", ""]))
    page.fill("#search", "河")
    header, row = sheet(download(page, "#lines-xlsx"))
    assert dict(zip(header, row, strict=True)) == {
        "word": "bank",
        "sense": "bank.1",
        "probability": 1,
        "checked": "",
        "left": "=1+1 <&> ",
        "keyword": "bank",
        "right": " 河\x01 _x0041_",
        "document": "007",
        "title": "1-2",
        "date": "",
    }
    assert cells(download(page, "#lines-csv"), "left", "document") == [("'=1+1 <&> ", "007")]


def test_the_inventory_has_a_row_for_each_sense_as_corrected(report):
    page = report(BANK, MEAL)
    page.get_by_label("Name for bank.1").fill("money")
    page.get_by_label("Name for bank.3").fill("Money")
    click_line(page, 0)
    page.keyboard.type("nlender\n")
    columns = "word", "name", "share", "substitutes", "example_1"
    rows = cells(download(page, "#inventory-csv"), *columns)
    assert rows[:3] == [
        ("bank", "money", "0.5", "a savings, a blood", "a blood bank isn’t a river"),
        ("bank", "the River", "0.25", "the River", "the River bank was muddy"),
        ("bank", "lender", "0.25", "", "a savings bank lent $5 (net)"),
    ]
    assert [row[2] for row in sheet(download(page, "#inventory-xlsx"))[1:]] == [r[1] for r in rows]
    assert len(rows) == 5
