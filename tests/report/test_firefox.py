"""The report in Firefox, driven over WebDriver BiDi, since Playwright needs a build of its own."""

import asyncio
import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest
from python_calamine import CalamineWorkbook
from tornado.websocket import websocket_connect

from tests.report.pages import DATED, MEAL, cells
from wsd_dask.report.senses import pack_word, write_report

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER = "\ue006"


class Tab:
    def __init__(self, socket, context=None):
        self.socket, self.context = socket, context

    async def call(self, method, **parameters):
        await self.socket.write_message(
            json.dumps({"id": 1, "method": method, "params": parameters})
        )
        reply = json.loads(await self.socket.read_message())
        assert reply["type"] == "success", reply
        return reply["result"]

    async def open(self, url):
        context = (await self.call("browsingContext.create", type="tab"))["context"]
        await self.call("browsingContext.navigate", context=context, url=url, wait="complete")
        return Tab(self.socket, context)

    async def value(self, expression):
        target = {"context": self.context}
        reply = await self.call(
            "script.evaluate",
            expression=f"JSON.stringify({expression})",
            target=target,
            awaitPromise=True,
        )
        return json.loads(reply["result"].get("value", "null"))

    async def expect(self, selector, *texts):
        every = f"[...document.querySelectorAll({selector!r})].map(each => each.textContent)"
        for _ in range(300):
            if (found := await self.value(every)) == list(texts):
                break
            await asyncio.sleep(0.1)
        assert found == list(texts)

    async def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        await self.call("input.performActions", context=self.context, actions=[source])

    async def type(self, keys):
        await self._act(
            "key", [{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")]
        )

    async def click(self, selector):
        element = f"document.querySelector({selector!r})"
        await self.value(f"{element}.scrollIntoView({{block: 'center'}})")
        box = await self.value(f"{element}.getBoundingClientRect()")
        place = {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        presses = [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
        await self._act("pointer", [{"type": "pointerMove", **place}, *presses])


@asynccontextmanager
async def firefox(folder):
    """Downloads go into the folder."""
    (profile := folder / "profile").mkdir()
    settings = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(v)});" for name, v in settings.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            browser = Tab(await websocket_connect(f"{address}/session"))
            await browser.call("session.new", capabilities={})
            yield browser
        finally:
            process.terminate()


async def downloaded(path):
    for _ in range(300):
        if path.exists() and path.stat().st_size and not [*path.parent.glob("*.part")]:
            break
        await asyncio.sleep(0.1)
    return path


@pytest.mark.skipif(not FIREFOX, reason="firefox is not on PATH")
def test_searching_correcting_and_downloading(tmp_path):
    path = tmp_path / "report.html"
    write_report(path, map(pack_word, [MEAL, DATED]), title="Senses", facts={}, failures={})

    async def use():
        async with firefox(tmp_path) as browser:
            other = await browser.open(path.as_uri() + "#bank")
            tab = await browser.open(path.as_uri() + "#Bank")
            await tab.expect("h1", "bank")
            await tab.type("/river" + ENTER)
            await tab.expect("#lines mark", "River", "river")
            await tab.expect("#lines .quotation", "the River\nbank was muddy")
            await tab.type("1nstore" + ENTER)
            await tab.call("browsingContext.traverseHistory", context=tab.context, delta=-1)
            for each in (tab, other):
                await each.expect("#lines .sense", "bank.1", "bank.1", "bank.1", "store")
            await tab.click("#undo")
            await tab.click(".period")
            await tab.expect("#line-count", "2 of 4 lines")
            for button in ("#download", "#open-files", "#lines-xlsx"):
                await tab.click(button)
            corrections = await downloaded(tmp_path / "corrections.csv")
            assert cells(corrections, "sense", "document") == [("bank.1", "doc1")]
            workbook = await downloaded(tmp_path / "bank-concordance.xlsx")
            assert CalamineWorkbook.from_path(workbook).get_sheet_by_index(0).height == 3

    # Playwright, which other tests start, keeps an event loop running in the main thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, use()).result()
