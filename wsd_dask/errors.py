"""The one exception that users are meant to see."""

from collections.abc import Collection


class WsdError(Exception):
    """A fault in the input or the set-up. Its message names the place and the remedy."""

    def __str__(self) -> str:
        # It quotes users' text, and Python prints it to the terminal if nobody catches it.
        from wsd_dask.console import printable

        return printable(super().__str__())


def no_such(kind: str, name: str, known: Collection[str]) -> str:
    """The message for a name that is not among the known ones."""
    from difflib import get_close_matches

    if close := get_close_matches(name, known, n=1):
        return f"There is no {kind} '{name}'. Did you mean '{close[0]}'?"
    return f"There is no {kind} '{name}'. Known: {', '.join(sorted(known)) or 'none'}."
