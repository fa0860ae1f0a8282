"""One spelling for each sense of a word."""

from collections import Counter
from collections.abc import Iterable

from wsd_dask.language.readings import canonical_reading, is_chinese


def sense_spellings(labels: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """For each (word, sense), the spelling that stands for all of that sense's spellings.

    A reading is written canonically. Of ``river``, ``River`` and ``RIVER`` the commonest stands,
    while ``REcord`` and ``reCORD`` stay apart, since there the capitals mean something.
    """
    counts = Counter(labels)
    toned = {
        word
        for word, sense in counts
        if is_chinese(word) and canonical_reading(sense.upper()) != sense.upper()
    }
    chosen: dict[tuple[str, str], str] = {}
    spellings = {}
    for word, sense in sorted(counts, key=lambda label: (-counts[label], label[1].swapcase())):
        spelling = canonical_reading(sense, bare_is_neutral=True) if word in toned else sense
        plain = (spelling.upper(), spelling.capitalize(), spelling.title())
        key = spelling.lower() if spelling in plain and len(spelling) > 1 else spelling
        spellings[word, sense] = chosen.setdefault((word, key), spelling)
    return spellings
