"""Where in its text a target is."""

import re
from difflib import SequenceMatcher

from wsd_dask.errors import WsdError
from wsd_dask.language.inflection import inflections, lemma_of
from wsd_dask.language.readings import HAN, is_chinese
from wsd_dask.language.spelling import normalize

Span = tuple[int, int]

_LETTER = f"[^\\W\\d_{HAN}]"
_INSIDE_WORD = re.compile(f"(?<={_LETTER})(?={_LETTER})")
_WORD = re.compile(f"{_LETTER}+")
_MARKS = [
    re.compile(f"{re.escape(left)}([^{re.escape(left[0] + right[0])}]{{1,80}}){re.escape(right)}")
    for left, right in map(
        str.split,
        [
            "▁ ▁",
            "<head> </head>",
            "<b> </b>",
            "** **",
            "[[ ]]",
            "【 】",
            "[ ]",
            "{ }",
            "* *",
            "< >",
        ],
    )
]


def checked_span(word: str, text: str, start: int, end: int) -> Span:
    """The span without blanks at its edges. Offsets that cannot be the word's are refused."""
    span, offsets = text[start:end].strip(), f"the offsets {start} to {end}"
    if not 0 <= start <= len(text) or not 0 <= end <= len(text):
        problem = f"{offsets} are outside the text, which has {len(text)} characters"
    elif not any(map(str.isalnum, span)):
        problem = f"{offsets} hold no word"
    elif _INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end):
        problem = f"{offsets} hold '{span}', which starts or ends inside a word"
    elif is_chinese(word) and span != lemma_of(word) and lemma_of(word) in text:
        problem = f"{offsets} hold '{span}', not '{word}'"
    else:
        start = text.index(span, start)
        return start, start + len(span)
    raise WsdError(
        f"{problem}. Offsets count characters from 0, and the end is the first one after the word."
    )


def uses_of(word: str, text: str) -> list[Span]:
    """Where the word occurs, in any letter case and inflection."""
    lemma = lemma_of(word)
    if is_chinese(lemma):
        return [match.span() for match in re.finditer(re.escape(lemma), text)]
    if _WORD.fullmatch(lemma):
        forms = inflections(normalize(word))
        return [match.span() for match in _WORD.finditer(text) if normalize(match[0]) in forms]
    phrase = r"\s+".join(
        f"(?:{'|'.join(map(re.escape, sorted(inflections(part))))})" for part in lemma.split()
    )
    pattern = re.compile(f"(?<!{_LETTER}){phrase}(?!{_LETTER})", re.IGNORECASE)
    return [match.span() for match in pattern.finditer(text)]


def likeliest_use(word: str, text: str) -> Span | None:
    """The word's first use, or failing that the word spelled most like it."""
    lemma = lemma_of(word)
    if uses := uses_of(word, text) or uses_of(lemma, text):
        return uses[0]
    likeness = {
        match.span(): SequenceMatcher(None, lemma, match[0].lower()).ratio()
        for match in _WORD.finditer(text)
    }
    return max(likeness, key=likeness.__getitem__, default=None)


def find_target(word: str, text: str) -> tuple[str, int, int]:
    """The text without its marks, and the span that they, or the word's only use, point out."""
    uses = uses_of(word, text) if word else []
    for mark in _MARKS:
        # Where the word is in the text, brackets around anything else are just brackets.
        marked = [m for m in mark.finditer(text) if not uses or _is_around(m, uses)]
        if len(marked) > 1:
            raise WsdError("the text has several marked words. Give each one a row of its own.")
        if marked:
            match, target = marked[0], marked[0][1].strip()
            start = match.start() + match[1].index(target)
            return (
                text[: match.start()] + match[1] + text[match.end() :],
                start,
                start + len(target),
            )
    if len(uses) == 1:
        return text, *uses[0]
    found = f"'{word}' occurs {len(uses)} times in the text" if word else "no word is named"
    raise WsdError(f"{found}. Put [brackets] around the one that is meant, or give start and end.")


def _is_around(match: re.Match[str], uses: list[Span]) -> bool:
    start = match.start(1) + len(match[1]) - len(match[1].lstrip())
    return (start, start + len(match[1].strip())) in uses
