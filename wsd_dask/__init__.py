"""Word senses at corpus scale, on Dask. Each ``wsd`` command is a function here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wsd_dask.errors import WsdError as WsdError

__version__ = "0.1.0"

if TYPE_CHECKING:
    from wsd_dask.api.demo import demo as demo
    from wsd_dask.api.discover import discover as discover
    from wsd_dask.api.index import index as index
    from wsd_dask.api.info import info as info
    from wsd_dask.api.mine import mine as mine
    from wsd_dask.api.pairs import pairs as pairs
    from wsd_dask.api.pinyin import pinyin as pinyin
    from wsd_dask.api.pseudowords import pseudowords as pseudowords
    from wsd_dask.api.read import read as read
    from wsd_dask.api.score import score as score
    from wsd_dask.api.tag import tag as tag
    from wsd_dask.api.train import train as train
    from wsd_dask.indexing.memory import Document as Document
    from wsd_dask.workflow.run import run as run
    from wsd_dask.workflow.scale import scale as scale

# The numerical stack takes a second to import, so a verb loads on first use.
_PACKAGES = {
    "demo": "api",
    "index": "api",
    "info": "api",
    "discover": "api",
    "pairs": "api",
    "pseudowords": "api",
    "mine": "api",
    "train": "api",
    "tag": "api",
    "pinyin": "api",
    "score": "api",
    "run": "workflow",
    "scale": "workflow",
}
COMMANDS = tuple(_PACKAGES)
_PYTHON_ONLY = {"read": "api.read", "Document": "indexing.memory"}


def __getattr__(name: str) -> Any:
    if name in _PYTHON_ONLY:
        return getattr(import_module(f"{__name__}.{_PYTHON_ONLY[name]}"), name)
    if name not in _PACKAGES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PACKAGES[name]}.{name}"), name)


def __dir__() -> list[str]:
    return [*COMMANDS, *_PYTHON_ONLY, "WsdError"]
