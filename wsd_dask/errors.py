"""The one exception that users are meant to see."""

from collections.abc import Collection


class WsdError(Exception):
    """A fault in the input or the set-up. Its message names the place and the remedy."""


def no_such(kind: str, name: str, known: Collection[str]) -> str:
    """The message for a name that is not among the known ones."""
    from difflib import get_close_matches

    if close := get_close_matches(name, known, n=1):
        return f"There is no {kind} '{name}'. Did you mean '{close[0]}'?"
    return f"There is no {kind} '{name}'. Known: {', '.join(sorted(known)) or 'none'}."
