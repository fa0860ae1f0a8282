"""Word senses at corpus scale, on Dask. Each ``wsd`` command is a function here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wsd_dask.errors import WsdError as WsdError

__version__ = "0.2.0"

if TYPE_CHECKING:
    from wsd_dask.api.compare import compare as compare
    from wsd_dask.api.demo import demo as demo
    from wsd_dask.api.discover import discover as discover
    from wsd_dask.api.discovery import Discovery as Discovery
    from wsd_dask.api.index import index as index
    from wsd_dask.api.info import info as info
    from wsd_dask.api.mine import mine as mine
    from wsd_dask.api.pairs import pairs as pairs
    from wsd_dask.api.pinyin import pinyin as pinyin
    from wsd_dask.api.pseudowords import pseudowords as pseudowords
    from wsd_dask.api.read import read as read
    from wsd_dask.api.refine import refine as refine
    from wsd_dask.api.score import score as score
    from wsd_dask.api.tag import tag as tag
    from wsd_dask.api.train import train as train
    from wsd_dask.arrays import State as State
    from wsd_dask.contexts.snippets import Snippets as Snippets
    from wsd_dask.contexts.text_encoder import TextEncoder as TextEncoder
    from wsd_dask.description.summary import Sense as Sense
    from wsd_dask.formats.records import Instance as Instance
    from wsd_dask.indexing.memory import Document as Document
    from wsd_dask.report.change import Comparison as Comparison
    from wsd_dask.report.mining import Mining as Mining
    from wsd_dask.report.pinyin import Pinyin as Pinyin
    from wsd_dask.report.pseudowords import Proposals as Proposals
    from wsd_dask.report.pseudowords import Study as Study
    from wsd_dask.report.result import Result as Result
    from wsd_dask.report.score import ScoreResult as ScoreResult
    from wsd_dask.report.store import StoreInfo as StoreInfo
    from wsd_dask.report.tagging import Tagging as Tagging
    from wsd_dask.report.training import Training as Training
    from wsd_dask.tagging.folder import load as load
    from wsd_dask.tagging.model import Model as Model
    from wsd_dask.tagging.model import Tag as Tag
    from wsd_dask.tagging.sentences import PinyinReader as PinyinReader
    from wsd_dask.tagging.sentences import Sentence as Sentence
    from wsd_dask.workflow.run import run as run
    from wsd_dask.workflow.scale import scale as scale

# The numerical stack takes a second to import, so each name loads its module on first use.
_COMMANDS = {
    "demo": "api.demo",
    "index": "api.index",
    "info": "api.info",
    "discover": "api.discover",
    "refine": "api.refine",
    "compare": "api.compare",
    "pairs": "api.pairs",
    "pseudowords": "api.pseudowords",
    "mine": "api.mine",
    "train": "api.train",
    "tag": "api.tag",
    "pinyin": "api.pinyin",
    "score": "api.score",
    "run": "workflow.run",
    "scale": "workflow.scale",
}
_MODULES = _COMMANDS | {
    "read": "api.read",
    "load": "tagging.folder",
    "Comparison": "report.change",
    "Discovery": "api.discovery",
    "Document": "indexing.memory",
    "Instance": "formats.records",
    "Mining": "report.mining",
    "Model": "tagging.model",
    "Pinyin": "report.pinyin",
    "PinyinReader": "tagging.sentences",
    "Proposals": "report.pseudowords",
    "Result": "report.result",
    "ScoreResult": "report.score",
    "Sense": "description.summary",
    "Sentence": "tagging.sentences",
    "Snippets": "contexts.snippets",
    "State": "arrays",
    "StoreInfo": "report.store",
    "Study": "report.pseudowords",
    "Tag": "tagging.model",
    "Tagging": "report.tagging",
    "TextEncoder": "contexts.text_encoder",
    "Training": "report.training",
}
COMMANDS = tuple(_COMMANDS)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*_MODULES, "WsdError"]
