"""Messages for the person at the terminal. They go to stderr, so that stdout holds only results."""

from rich.console import Console

# Messages quote users' text, which must never be read as markup.
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def announce(message: str) -> None:
    stderr.print(message)
