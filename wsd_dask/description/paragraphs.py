"""The paragraph around a concordance line."""

import re

import numpy as np
import pyarrow as pa

from wsd_dask.contexts.occurrences import Occurrences
from wsd_dask.contexts.snippets import Snippets
from wsd_dask.language.tokens import Tokens

# A line break after a full line, in mid-sentence, only wraps the text. Any other ends a paragraph.
_WRAP = re.compile(r"\n(?<=[^\n]{39}[^\n.!?:\"”。！？]\n)(?!\s*\n)")
_SENTENCE_ENDS = tuple('.!?"”)。！？')


def paragraph_tokens(lines: int) -> int:
    """How much text on each side of a keyword a report of that many lines can afford."""
    return int(np.clip(2_500_000 // max(lines, 1), 32, 100))


def paragraphs(tokens: Tokens, found: Occurrences, reach: int) -> dict[str, pa.Array]:
    """The columns ``before`` and ``after``, with at most ``reach`` tokens each."""
    wide = Snippets.cut(tokens, found, reach)
    is_first = found.first - reach <= tokens.bounds[found.document]
    is_last = found.stop + reach >= tokens.bounds[found.document + 1]
    sides = list(map(paragraph_around, wide.left, wide.keyword, wide.right, is_first, is_last))
    return {
        name: pa.array([pair[side] for pair in sides], pa.large_string())
        for side, name in enumerate(["before", "after"])
    }


def paragraph_around(
    before: str, keyword: str, after: str, is_first: bool, is_last: bool
) -> tuple[str, str]:
    """What of ``before`` and ``after`` is in the keyword's paragraph, with "…" where it goes on.

    ``is_first`` and ``is_last`` say that the document starts or ends with the text given.
    """
    text = _WRAP.sub(" ", before + keyword + after)
    _, opening, before = text[: len(before)].rpartition("\n")
    after, closing, _ = text[len(text) - len(after) :].partition("\n")
    if not (opening or is_first):
        before = f"… {before.lstrip()}"
    if not (closing or is_last or after.rstrip().endswith(_SENTENCE_ENDS)):
        after = f"{after.rstrip()} …"
    return before, after
