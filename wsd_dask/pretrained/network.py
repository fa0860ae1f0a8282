"""A pretrained network, loaded once a process, and its forward pass."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from threadpoolctl import threadpool_limits
from transformers.modeling_outputs import BaseModelOutputWithPoolingAndCrossAttentions

from wsd_dask.arrays import Floats, Ints, groups_of, unit_rows
from wsd_dask.errors import WsdError
from wsd_dask.pretrained import quantized
from wsd_dask.pretrained.checkpoint import Checkpoint, first_line
from wsd_dask.pretrained.pieces import Passage, Splitter

_BATCH_PIECES = {"cpu": 768, "cuda": 16_384}
_LENGTH_STEP = 4
_SAFELY: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_loading = threading.Lock()


@dataclass(frozen=True)
class States:
    """What the network makes of passages, a row for each."""

    keyword: Floats  # the top quarter of the layers, averaged over the keyword's pieces
    blank: Floats  # the last layer at the prompt's blanks; zeros if there is no prompt


def load(checkpoint: Checkpoint) -> "Network":
    """The process's one copy of a network, whichever thread asks first."""
    with _loading:
        return _load(checkpoint)


@lru_cache(maxsize=1)
def _load(checkpoint: Checkpoint) -> "Network":
    folder = checkpoint.folder()
    try:
        with _quietly():
            return Network(folder, choose_device())
    except (
        OSError,
        ValueError,
        KeyError,
        ImportError,
        AttributeError,
        RuntimeError,
        SafetensorError,
    ) as error:
        reason = first_line(error)
        raise WsdError(f"The encoder {checkpoint.name} cannot be loaded: {reason}") from error


@contextmanager
def _quietly() -> Iterator[None]:
    logging = transformers.logging
    verbosity, shows_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if shows_bars:
            logging.enable_progress_bar()


def _own_share_of_cores() -> AbstractContextManager[Any]:
    """One core in a worker's thread, since the other threads or workers have the rest."""
    if threading.current_thread() is threading.main_thread():
        return nullcontext()
    torch.get_num_threads()  # torch sets a thread's number at its first call, over any limit
    return threadpool_limits(1, user_api="openmp")


def choose_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class Network:
    def __init__(self, folder: Path, device: str) -> None:
        self.device = device
        self.splitter = Splitter(transformers.AutoTokenizer.from_pretrained(folder, **_SAFELY))
        self.body, self.head = _read_model(folder)
        self.width: int = self.body.config.hidden_size
        if device != "cpu":
            torch.nn.ModuleList([self.body, self.head]).to(device)
        elif quantized.is_quick():
            quantized.quantize(self.body)

    @torch.inference_mode()
    def piece_vectors(self, pieces: list[int]) -> Floats:
        """The vectors that these pieces have before any context, of length one."""
        table = self.body.get_input_embeddings().weight
        return unit_rows((table[pieces] - table[::16].mean(dim=0)).cpu().numpy())

    @torch.inference_mode()
    def read(self, passages: Sequence[Passage]) -> States:
        """Run the network. A passage's row does not depend on the other passages."""
        keyword, blank = np.zeros((2, len(passages), self.width), np.float32)
        for rows, layers in self._layers(passages):
            top = torch.stack(layers[-max(1, len(layers) // 4) :]).mean(dim=0).float().cpu().numpy()
            last = layers[-1].float().cpu().numpy()
            for place, row in enumerate(rows):
                keyword[row] = top[place, passages[row].keyword].mean(axis=0)
                if passages[row].blanks:
                    blank[row] = last[place, passages[row].blanks].mean(axis=0)
        return States(keyword, blank)

    @torch.inference_mode()
    def guess(self, passages: Sequence[Passage]) -> list[Floats]:
        """For each passage, the probability of every piece at each blank: (blanks, pieces)."""
        guesses = {}
        for rows, layers in self._layers(passages):
            last = layers[-1].float()
            for place, row in enumerate(rows):
                logits = self.head(inputs_embeds=last[None, place, passages[row].blanks]).logits
                guesses[row] = logits[0].softmax(dim=-1).cpu().numpy()
        return [guesses[row] for row in range(len(passages))]

    def _layers(self, passages: Sequence[Passage]) -> Iterator[tuple[Ints, Any]]:
        """For each batch, its rows and every layer's states (rows, pieces, width)."""
        with _own_share_of_cores():
            for rows, inputs in self._batches(passages):
                with torch.autocast("cuda", torch.float16, enabled=self.device == "cuda"):
                    layers = self.body(**inputs, output_hidden_states=True).hidden_states
                yield rows, layers

    def _batches(self, passages: Sequence[Passage]) -> Iterator[tuple[Ints, dict[str, Any]]]:
        """Rows, and their inputs. Padding changes rounding, so a passage alone decides its own."""
        steps = np.array([-(-len(passage.ids) // _LENGTH_STEP) for passage in passages], np.int64)
        for step, alike in groups_of(steps):
            length = step * _LENGTH_STEP
            batches = -(-len(alike) * length // _BATCH_PIECES[self.device])
            for rows in np.array_split(alike, min(batches, len(alike))):
                ids = np.full((len(rows), length), self.splitter.padding, np.int64)
                attended = np.zeros_like(ids)
                for place, row in enumerate(rows):
                    ids[place, : len(passages[row].ids)] = passages[row].ids
                    attended[place, : len(passages[row].ids)] = 1
                inputs = {"input_ids": ids, "attention_mask": attended}
                yield rows, {k: torch.from_numpy(v).to(self.device) for k, v in inputs.items()}


def _read_model(folder: Path) -> tuple[Any, Any]:
    """The layers that read text, and the masked-word head if there is a trained one."""
    config = transformers.AutoConfig.from_pretrained(folder, **_SAFELY)
    how = {"use_safetensors": True, "dtype": torch.float32, **_SAFELY}
    if config.is_encoder_decoder:
        return transformers.AutoModel.from_pretrained(folder, **how).get_encoder(), None
    if type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        return transformers.AutoModel.from_pretrained(folder, **how), None
    model, loaded = transformers.AutoModelForMaskedLM.from_pretrained(
        folder, output_loading_info=True, **how
    )
    body = model.base_model
    model.set_submodule(model.base_model_prefix, _NoLayers())
    return body, None if loaded["missing_keys"] else model


class _NoLayers(torch.nn.Module):
    """Stands in for a model's layers, so that its head can be run on the blanks alone."""

    def forward(self, *_: Any, inputs_embeds: torch.Tensor, **__: Any) -> Any:
        return BaseModelOutputWithPoolingAndCrossAttentions(cast(Any, inputs_embeds))
