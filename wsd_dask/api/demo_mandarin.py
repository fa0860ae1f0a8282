"""``wsd demo --language zh``: from a small model-labelled sample to readings with evidence."""

import shlex
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from wsd_dask.api.mine import mine
from wsd_dask.api.pinyin import pinyin
from wsd_dask.api.train import train
from wsd_dask.formats.output import output_file
from wsd_dask.report.mining import Mining
from wsd_dask.report.pinyin import format_sentence
from wsd_dask.report.result import Result
from wsd_dask.report.training import Training
from wsd_dask.tagging.sentences import Sentence

SENTENCES = "他背着书包去银行，还要把书还给校长。", "這條路很長，路邊長滿了野草。"


@dataclass(frozen=True)
class MandarinDemo(Result):
    mining: Mining
    training: Training
    sentences: list[Sentence]

    def __rich__(self) -> RenderableType:
        note = "The sample is model-labelled, and too small to measure accuracy on.\n"
        read = (Text(f"{each.text}\n{format_sentence(each)}") for each in self.sentences)
        again = f"Try your own: wsd pinyin {shlex.quote(str(self.training.output))} 你觉得这样行吗"
        return Group(Text(note), self.mining, "", self.training, "", *read, Text(again))


def mandarin_demo(folder: Path) -> MandarinDemo:
    labelled, test, corpus = (
        _copy(name, folder) for name in ("labelled.csv", "test.csv", "corpus.txt")
    )
    mined, model = folder / "mined.csv", folder / "readings"
    mining = mine(labelled, corpus, output=mined, ngram=2, exclude=test)
    training = train([labelled, mined], output=model, test=test)
    return MandarinDemo(mining, training, pinyin(model, SENTENCES, evidence=True).sentences)


def _copy(name: str, folder: Path) -> Path:
    """The copies are there to be read and edited, so one that exists is left alone."""
    if not (folder / name).exists():
        with output_file(folder / name) as draft:
            draft.write_bytes((files("wsd_dask") / "samples" / "mandarin" / name).read_bytes())
    return folder / name
