"""What a user's ``--encoder`` stands for, when it is not one that is learnt from the corpus."""

from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.pretrained.checkpoint import Checkpoint, require_some_bert
from wsd_dask.pretrained.encoder import PretrainedEncoder


def choose_encoder(choice: object, language: str, *, prompted: bool = True) -> TextEncoder:
    """A prompt helps to find senses, but a classifier that has labels does without."""
    if isinstance(choice, TextEncoder):
        return choice
    checkpoint = Checkpoint.find(str(choice), language)
    encoder = PretrainedEncoder(checkpoint.name, checkpoint.revision, language, prompted)
    return encoder.calibrated(encoder.shipped_calibration())


def check_encoder(choice: object) -> None:
    """Raise what can be known before the corpus is read, and its language with it."""
    if isinstance(choice, TextEncoder):
        choice.check()
    elif choice == "bert":
        require_some_bert()
    elif choice != "cloze":
        Checkpoint.find(str(choice))
