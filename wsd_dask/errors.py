"""The one exception that users are meant to see."""


class WsdError(Exception):
    """A fault in the input or the set-up. Its message names the place and the remedy."""
