"""A pretrained network, loaded once a process, and its forward pass."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError

from wsd_dask.arrays import Floats, groups_of
from wsd_dask.errors import WsdError
from wsd_dask.pretrained import quantized
from wsd_dask.pretrained.checkpoint import Checkpoint
from wsd_dask.pretrained.pieces import Passage, Splitter

_BATCH_PIECES = {"cpu": 768, "cuda": 16_384}
_LENGTH_STEP = 4
_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_loading = threading.Lock()


@dataclass(frozen=True)
class States:
    """What the network makes of passages, a row for each."""

    keyword: Floats  # the top quarter of the layers, averaged over the keyword's pieces
    blank: Floats  # what the masked-word head reads at the blank; zeros if there is none


def load(checkpoint: Checkpoint) -> "Network":
    """The process's one copy of a network, whichever thread asks first."""
    with _loading:
        return _load(checkpoint)


@lru_cache(maxsize=1)
def _load(checkpoint: Checkpoint) -> "Network":
    folder = checkpoint.folder()
    try:
        return Network(folder, choose_device())
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        reason = str(error).strip().splitlines()[0]
        raise WsdError(f"The encoder {checkpoint.name} cannot be loaded: {reason}") from error


def choose_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class Network:
    def __init__(self, folder: Path, device: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = device
        self.splitter = Splitter(transformers.AutoTokenizer.from_pretrained(folder, **_SAFELY))
        self.model, self.decoder = _read_model(folder)
        self.width: int = self.model.config.hidden_size
        if device != "cpu":
            self.model.to(device)
        elif quantized.is_quick():
            quantized.quantize(self.model.base_model)

    @torch.inference_mode()
    def read(self, passages: Sequence[Passage]) -> States:
        """Run the network. A passage's row does not depend on the other passages."""
        keyword = np.zeros((len(passages), self.width), np.float32)
        blank = np.zeros((len(passages), self.decoder.in_features if self.decoder else 0), "f4")
        for length, rows in self._batches(passages):
            ids = np.full((len(rows), length), self.splitter.padding, np.int64)
            attended = np.zeros(ids.shape, np.int64)
            for place, row in enumerate(rows):
                ids[place, : len(passages[row].ids)] = passages[row].ids
                attended[place, : len(passages[row].ids)] = 1
            with torch.autocast("cuda", torch.float16, enabled=self.device == "cuda"):
                output = self.model(
                    input_ids=torch.from_numpy(ids).to(self.device),
                    attention_mask=torch.from_numpy(attended).to(self.device),
                    output_hidden_states=True,
                )
            layers = output.hidden_states[-max(1, len(output.hidden_states) // 4) :]
            top = torch.stack(layers).mean(dim=0).float().cpu().numpy()
            heads = output.logits.float().cpu().numpy() if self.decoder else None
            for place, row in enumerate(rows):
                keyword[row] = top[place, passages[row].keyword].mean(axis=0)
                if heads is not None and passages[row].blank is not None:
                    blank[row] = heads[place, passages[row].blank]
        return States(keyword, blank)

    def _batches(self, passages: Sequence[Passage]) -> Iterator[tuple[int, np.ndarray]]:
        """Padded lengths, and rows. Padding changes rounding, so a passage alone decides its."""
        steps = np.array([-(-len(passage.ids) // _LENGTH_STEP) for passage in passages], np.int64)
        for step, rows in groups_of(steps):
            length = step * _LENGTH_STEP
            batches = -(-len(rows) * length // _BATCH_PIECES[self.device])
            for batch in np.array_split(rows, min(batches, len(rows))):
                yield length, batch


def _read_model(folder: Path) -> tuple[Any, torch.nn.Linear | None]:
    """The model, and the last layer of its masked-word head if it has a trained one.

    That layer, a score for every word, is cut off: the model's logits are then what it would read.
    """
    config = transformers.AutoConfig.from_pretrained(folder, **_SAFELY)
    how = {"use_safetensors": True, "dtype": torch.float32, **_SAFELY}
    if config.is_encoder_decoder:
        return transformers.AutoModel.from_pretrained(folder, **how).get_encoder(), None
    if type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        return transformers.AutoModel.from_pretrained(folder, **how), None
    model, loaded = transformers.AutoModelForMaskedLM.from_pretrained(
        folder, output_loading_info=True, **how
    )
    decoder = model.get_output_embeddings()
    if loaded["missing_keys"] or not isinstance(decoder, torch.nn.Linear):
        return model.base_model, None
    name = next(name for name, module in model.named_modules() if module is decoder)
    model.set_submodule(name, torch.nn.Identity())
    return model, decoder
