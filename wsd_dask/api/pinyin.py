"""``wsd pinyin``"""

import os
from functools import partial
from typing import Any

from wsd_dask.api.verb import verb
from wsd_dask.formats.standard_input import input_lines
from wsd_dask.language.readings import is_chinese
from wsd_dask.options.declare import listed
from wsd_dask.options.pinyin import PinyinOptions
from wsd_dask.report.pinyin import Pinyin
from wsd_dask.tagging.sentences import PinyinReader


@verb(PinyinOptions)
def pinyin(options: PinyinOptions) -> Pinyin:
    model, texts = options.model, None if options.text is None else listed(options.text)
    if _is_text(model):
        model, texts = None, [*listed(model), *listed(texts)]
    reader = PinyinReader(model, options.overrides, encoding=options.encoding, warm_up=False)
    read = partial(
        reader.read, spoken=options.spoken, style=options.style, evidence=options.evidence
    )
    if texts is None or texts == ["-"]:
        return Pinyin(map(read, input_lines(options.encoding or "utf-8")), options.jsonl)
    return Pinyin([read(texts)], options.jsonl)


def _is_text(first: Any) -> bool:
    """The first argument is a model if it names a folder or holds no Chinese character."""
    if isinstance(first, str):
        return first == "-" or (is_chinese(first) and not os.path.isdir(os.path.expanduser(first)))
    return hasattr(first, "__iter__")
