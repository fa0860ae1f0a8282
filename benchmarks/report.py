"""Time the sense report on its two large cases: `python benchmarks/report.py`.

Lines are seeded random words with Zipf frequencies. Times are CPU milliseconds: Python's for
writing, and for the rest the page's main thread in headless Chromium, up to the next drawn frame.
"""

import json
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from playwright.sync_api import Page, sync_playwright

from wsd_dask.description.paragraphs import paragraph_tokens
from wsd_dask.description.summary import Line, Sense, WordSummary
from wsd_dask.report.senses import pack_word, write_report

CASES = {"1 word of 50,000 lines": (1, 50_000), "1,000 words of 300 lines": (1_000, 300)}
SENSES = 4
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

random = np.random.default_rng(0)
VOCABULARY = np.array(
    ["".join(random.choice(list("etaoinshrdlu"), size)) for size in random.integers(2, 9, 20_000)]
)


def summary(word: str, count: int, reach: int) -> WordSummary:
    def contexts(length: int = 16) -> list[str]:
        words = VOCABULARY[random.zipf(1.2, (count, length)) % len(VOCABULARY)]
        return [f" {' '.join(row)} " for row in words.tolist()]

    left, right = contexts(), contexts()
    texts = {"left": left, "keyword": [word] * count, "right": right}
    texts["before"] = [*map(str.__add__, contexts(reach - 16), left)]
    texts["after"] = [*map(str.__add__, right, contexts(reach - 16))]
    source = [str(number) for number in range(count)]
    lines = pa.table(
        texts
        | dict.fromkeys(["document", "title", "date"], source)
        | {"sense": random.integers(SENSES, size=count), "is_pinned": [False] * count}
        | {name: random.random(count) for name in ["probability", "x", "y"]}
    )
    terms, shown = VOCABULARY[:8].tolist(), [Line(left[0], word, right[0], "0", 1, 0)] * 5
    senses = [
        Sense(
            f"{word}.{n}", word, word, count // SENSES, 1 / SENSES, *[terms] * 4, shown, shown, []
        )
        for n in range(1, SENSES + 1)
    ]
    return WordSummary(
        word,
        count,
        senses,
        lines,
        {str(y): [9] * SENSES for y in range(1990, 2020)},
        [*range(20)],
        word,
    )


def use(page: Page, path: Path) -> dict[str, int]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    readings = {}

    def finished(step: str) -> None:
        page.evaluate(NEXT_FRAME)
        metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
        readings[step] = round(1000 * metrics["TaskDuration"]) - sum(readings.values())

    # The page is in use before the browser has read the paragraphs at its end.
    page.goto(path.as_uri(), wait_until="commit")
    page.wait_for_selector("#lines .row")
    finished("load")
    page.wait_for_load_state()
    finished("paragraphs, in the background")
    page.fill("#search", VOCABULARY[50])
    finished("search")
    page.select_option("#sort", "left")
    finished("sort")
    if page.is_visible("#words"):
        page.press("#word-list", "End")
        page.wait_for_url("**#*")
        finished("open another word")
    return readings


def main() -> None:
    results = {}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for case, (words, lines) in CASES.items():
            path = Path(folder) / f"{words}.html"
            reach = paragraph_tokens(words * lines)
            summaries = [summary(f"word{number}", lines, reach) for number in range(words)]
            started = time.process_time()
            write_report(path, map(pack_word, summaries), title=case, facts={}, failures={})
            results[case] = {
                "write": round(1000 * (time.process_time() - started)),
                "megabytes": round(path.stat().st_size / 1e6, 1),
                **use(browser.new_page(), path),
            }
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
