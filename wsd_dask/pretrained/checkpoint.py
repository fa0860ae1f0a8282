"""Which pretrained model a name means, and where its files are."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from wsd_dask.errors import WsdError

RECOMMENDED = {"en": "google-bert/bert-base-uncased", "zh": "google-bert/bert-base-chinese"}
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"

# Neither code nor pickles. Subfolders hold copies of the weights for other runtimes.
_WANTED = ["*.json", "model*.safetensors", "vocab.txt", "merges.txt", "*.model"]
_UNWANTED = ["*/*"]


@dataclass(frozen=True)
class Checkpoint:
    """A model's weights, as a model folder records them."""

    name: str  # on the Hugging Face Hub, or a local folder's absolute path
    revision: str  # the Hub's commit, or a digest of the local folder's files

    @classmethod
    def find(cls, name: str, language: str = "en") -> "Checkpoint":
        """The model that a user means by `bert`, a Hub name or a folder, downloaded if need be."""
        require_extra()
        if name.lower() == "bert":
            name = RECOMMENDED.get(language, MULTILINGUAL)
        if (folder := Path(name).expanduser()).is_dir():
            return cls(str(folder.resolve()), _digest(_checked(folder, name)))
        if name.startswith(("/", ".", "~")):
            raise WsdError(f"There is no folder {name} to read the encoder from.")
        return cls(name, _snapshot(name, revision=None).name)

    def folder(self) -> Path:
        """Where exactly these weights lie on this machine, downloaded if need be."""
        require_extra()
        folder = Path(self.name)
        if not folder.is_absolute():
            return _snapshot(self.name, self.revision)
        if not folder.is_dir():
            raise WsdError(f"The encoder's folder {folder} is missing. Put it back there.")
        if _digest(_checked(folder, self.name)) != self.revision:
            raise WsdError(
                f"The encoder in {folder} has changed since this model was made, and other weights "
                "would give wrong tags. Put the earlier files back, or make the model again."
            )
        return folder


def require_extra() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise WsdError(
            "A pretrained encoder needs torch and transformers. In wsd-dask's checkout, run: "
            "pip install '.[transformers]'"
        )


def require_some_bert() -> None:
    """Raise if no recommended model is on this machine, and none can be fetched either."""
    require_extra()
    from huggingface_hub import model_info, try_to_load_from_cache

    names = [*RECOMMENDED.values(), MULTILINGUAL]
    if not any(try_to_load_from_cache(name, "config.json") for name in names):
        with _fetching("bert"):
            model_info(names[0])


def _snapshot(name: str, revision: str | None) -> Path:
    """The model's folder in the Hub's cache. The network is used only if it is not there yet."""
    from huggingface_hub import snapshot_download

    def fetch(offline: bool) -> Path:
        folder = snapshot_download(
            name,
            revision=revision,
            allow_patterns=_WANTED,
            ignore_patterns=_UNWANTED,
            local_files_only=offline,
        )
        return _checked(Path(folder), name)

    with suppress(OSError, ValueError, WsdError):
        return fetch(offline=True)
    with _fetching(name):
        return fetch(offline=False)


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    try:
        yield
    except WsdError:
        raise
    except Exception as error:  # Those of the Hub and of its HTTP client share no narrower base.
        raise WsdError(
            f"The encoder '{name}' is not a folder, and could not be fetched from Hugging Face. "
            "Check the name and the network, or give a folder that holds the model. "
            f"({first_line(error)})"
        ) from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _checked(folder: Path, name: str) -> Path:
    if not (folder / "config.json").is_file():
        raise WsdError(f"{name} is not a transformers model: it has no config.json.")
    if not any(folder.glob("model*.safetensors")):
        raise WsdError(
            f"{name} has no model.safetensors. Weights in other formats can run code, so they are "
            "not loaded. Save the model with save_pretrained(), and give that folder."
        )
    return folder


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted({path for pattern in _WANTED for path in folder.glob(pattern)}):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]
