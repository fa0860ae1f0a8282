"""What a user's ``--encoder`` stands for, when it is not one that is learnt from the corpus."""

from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.errors import WsdError


def choose_encoder(choice: object, language: str) -> TextEncoder:
    if isinstance(choice, TextEncoder):
        return choice
    raise WsdError(f"There is no encoder {choice!r}. Name cloze, or pass a wsd.TextEncoder object.")
