"""What reaches the terminal. Messages go to stderr, so that stdout holds only results."""

from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderHook, RenderResult
from rich.segment import Segment

_PICTURE_OF_NUL = 0x2400  # Unicode has a symbol for each of the first 32 controls, such as ␛
_SURROGATES = range(0xD800, 0xE000)  # stand for the undecodable bytes of a file's name
_VISIBLE = {code: chr(_PICTURE_OF_NUL + code) for code in range(32) if chr(code) not in "\t\n"}
_VISIBLE |= dict.fromkeys([*range(0x7F, 0xA0), *_SURROGATES], "\N{REPLACEMENT CHARACTER}")


def printable(text: str) -> str:
    """The text with a symbol for each control character, which a terminal would obey."""
    return text.translate(_VISIBLE)


def plain_console(**options: Any) -> Console:
    """A console on which users' text is only ever text: neither markup nor escape codes."""
    console = Console(markup=False, highlight=False, emoji=False, **options)
    console.push_render_hook(_MakePrintable())
    return console


class _MakePrintable(RenderHook):
    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [*map(_Printable, renderables)]


@dataclass(frozen=True)
class _Printable:
    renderable: ConsoleRenderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for text, style, control in console.render(self.renderable, options):
            yield Segment(text if control else printable(text), style, control)


stderr = plain_console(stderr=True, soft_wrap=True)


def announce(message: str) -> None:
    stderr.print(message)
