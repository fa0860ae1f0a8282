"""Whole sentences that show a sense and can be read on their own, as a dictionary quotes them.

The criteria follow GDEX (Kilgarriff et al. 2008): a moderate length, no word that points back to
an earlier sentence, and few figures, names and signs.
"""

import re
from collections.abc import Iterable

from wsd_dask.description.summary import Example

COUNT = 3
CANDIDATES = 40

_CLOSERS = "\"'”’»“)）」』"
# A full stop after an initial or a short abbreviation, as in "Mr." or "v.", ends no sentence.
_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])[。！？”’）」』]*|"
    r"(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)(?<!\b(?:Mrs|Gen|Rev|Col|Sen|Gov)\.)"
    rf"[!?{_CLOSERS}]*(?=\s+[^\sa-zß-ÿа-я]|\s*$))\s*"
)
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|\w+")  # a Chinese word has about two characters
_ODD = re.compile(r"\d+|[^\w\s,.'’\-，。、]")
_POINTS_BACK = re.compile(
    r"(?:he|she|it|they|his|her|its|their|this|that|these|those|such|both|other|another|here|then|"
    r"and|but|or|so|yet|thus|hence|also|however|therefore|moreover|furthermore|instead|later|"
    r"nevertheless|meanwhile|similarly)\b|[他她它这那此其该但而也又]|因此|所以|同时|然而|另",
    re.IGNORECASE,
)
_BEST_LENGTH = 8, 25


def best_examples(candidates: Iterable[tuple[int, str, str, str, str]]) -> list[Example]:
    """From lines as (row, before, keyword, after, document), the most typical first."""
    scored = []
    for rank, (row, before, keyword, after, document) in enumerate(candidates):
        if sentence := sentence_around(before, keyword, after):
            scored.append((faults(sentence) + rank / CANDIDATES, row, sentence, document))
    chosen: list[Example] = []
    documents: set[str] = set()
    while scored and len(chosen) < COUNT:
        best = min(scored, key=lambda each: each[0] + (each[3] in documents))
        scored.remove(best)
        _, row, sentence, document = best
        if not any(_repeats(example.sentence, sentence) for example in chosen):
            chosen.append(Example(row, sentence))
            documents.add(document)
    return chosen


def _repeats(one: str, other: str) -> bool:
    """Newspapers reprint a sentence with a word or two changed."""
    mine, others = ({text[at : at + 4] for at in range(len(text))} for text in (one, other))
    return len(mine & others) > 0.7 * min(len(mine), len(others))


def sentence_around(before: str, keyword: str, after: str) -> str:
    """The keyword's sentence on one line, from its paragraph. Empty if that was cut short."""
    text = before + keyword + after
    ends = [match.end() for match in _END.finditer(text)]
    start = max((end for end in ends if end <= len(before)), default=0)
    stop = min((end for end in ends if end > len(before)), default=len(text))
    sentence = " ".join(text[start:stop].split())
    return "" if sentence.startswith("…") or sentence.endswith("…") else sentence


def faults(sentence: str) -> float:
    """How poor an example a sentence is. Each unit outweighs any difference in typicality."""
    words = _WORD.findall(sentence)
    shortest, longest = _BEST_LENGTH
    is_whole = sentence.rstrip(_CLOSERS).endswith(tuple(".!?。！？")) and not sentence[0].islower()
    is_balanced = sentence.count('"') % 2 == 0 and all(
        sentence.count(opening) == sentence.count(closing)
        for opening, closing in ("()", "“”", "（）")
    )
    return (
        4 * (not is_whole)
        + 2 * (not is_balanced)
        + 2 * bool(_POINTS_BACK.match(sentence))
        + max(0, shortest - len(words)) / 2
        + max(0, len(words) - longest) / 8
        + len(_ODD.findall(sentence)) / 4
        + sum(word[0].isupper() for word in words[1:]) / 8
    )
