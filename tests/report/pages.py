"""Small summaries for the report's tests, and ways to read its page."""

import csv

import pyarrow as pa
import pytest

from wsd_dask.description.summary import Example, Line, Sense, WordSummary

expect = pytest.importorskip("playwright.sync_api").expect


def summary(word, contexts, timeline=None, **columns):
    """A word with a line for each ``(left, right, sense)``, along the map's diagonal.

    Each line is less sure than the one before. ``columns`` replace those of the lines.
    """
    left, right, labels = map(list, zip(*contexts, strict=True))
    count = len(labels)
    lines = {
        "left": left,
        "keyword": [word] * count,
        "right": right,
        "sense": labels,
        "document": [f"doc{row}" for row in range(count)],
        "probability": [1 - row / (2 * count) for row in range(count)],
        **dict.fromkeys(["title", "date"], [""] * count),
        **dict.fromkeys(["x", "y"], range(count)),
        "before": left,
        "after": right,
        "is_pinned": [False] * count,
    } | columns
    senses = []
    for sense in range(max(labels) + 1):
        rows = [row for row, label in enumerate(labels) if label == sense]
        first, last = (Line(left[row], word, right[row], "", 1, row) for row in (rows[0], rows[-1]))
        cue, size = first.left.strip(), (len(rows), len(rows) / count)
        terms = [word], [cue], [cue], [first.left + word]
        example = Example(first.row, " ".join((first.left + word + first.right).split()))
        senses.append(
            Sense(f"{word}.{sense + 1}", cue, cue, *size, *terms, [first], [last], [example])
        )
    queue, lineage = list(reversed(range(count)))[:20], f"m{hash((word, count))}"
    return WordSummary(word, count, senses, pa.table(lines), timeline or {}, queue, lineage)


BANK_LINES = [
    ("a savings ", " lent $5 (net)", 0),
    ("the River\n", " was muddy", 1),
    ("one central ", " cut rates", 0),
    ("a blood ", " isn’t a river", 2),
]
BANK = summary("bank", BANK_LINES)
DATED = summary(
    "bank",
    BANK_LINES,
    {"2020-01": [2, 0, 0], "2020-03": [0, 1, 1]},
    date=["2020-01-31", "2020-03-01", "2020-01", "2020-03-09"],
)
MEAL = summary("饭", [("做", "很难", 0), ("吃", "了吗", 0), ("米", "熟了", 1)])


def expect_lines(page, *numbers):
    expect(page.locator("#lines .source")).to_contain_text([f"doc{number}" for number in numbers])
    expect(page.locator("#lines .row")).to_have_count(len(numbers))


def expect_senses(page, *names):
    expect(page.locator("#lines .sense")).to_have_text(list(names))


def click_line(page, position, **how):
    page.locator("#lines .kwic").nth(position).click(**how)


def download(page, button="#download"):
    """Press a button, under More if it is there, and keep the file under its own name."""
    if not page.is_visible(button):
        page.click("#open-files")
    with page.expect_download() as started:
        page.click(button)
    path = started.value.path()
    named = path.with_name(f"{path.name}-{started.value.suggested_filename}")
    named.write_bytes(path.read_bytes())
    return named


def cells(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[name] for name in columns) for row in csv.DictReader(file)]
