"""The paragraph around a concordance line."""

import re

# A line break after a full line, in mid-sentence, only wraps the text. Any other ends a paragraph.
_WRAP = re.compile(r"\n(?<=[^\n]{39}[^\n.!?:\"”。！？]\n)(?!\s*\n)")
_SENTENCE_ENDS = tuple('.!?"”)。！？')


def paragraph_around(before: str, keyword: str, after: str, is_first: bool) -> tuple[str, str]:
    """What of ``before`` and ``after`` is in the keyword's paragraph, with "…" where it goes on.

    ``is_first`` says that nothing in the document precedes ``before``.
    """
    text = _WRAP.sub(" ", before + keyword + after)
    _, opening, before = text[: len(before)].rpartition("\n")
    after, closing, _ = text[len(text) - len(after) :].partition("\n")
    if not (opening or is_first):
        before = f"… {before.lstrip()}"
    if not (closing or after.rstrip().endswith(_SENTENCE_ENDS)) and after:
        after = f"{after.rstrip()} …"
    return before, after
