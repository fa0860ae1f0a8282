"""The result of ``wsd mine``."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rich.console import RenderableType

from wsd_dask.formats.records import Instance
from wsd_dask.identification.yields import COUNTS, PatternYields
from wsd_dask.report.result import Result
from wsd_dask.report.tables import Cell, Table, percent
from wsd_dask.report.terminal import facts, stacked

_SHOWN_WORDS, _SHOWN_PATTERNS = 30, 10


@dataclass(frozen=True)
class Mining(Result):
    instances: list[Instance] = field(repr=False)
    output: str | None
    labelled: int
    mined: int
    shapes: list[dict[str, Any]]  # the paper's Table 2
    words: dict[str, dict[str, dict[str, int]]]  # Table 3: counts of senses, before and after
    patterns: list[dict[str, Any]]  # those that were looked for, the most productive first
    ambiguous_patterns: int  # left out, because the labelled data has them with two senses

    @classmethod
    def of(
        cls,
        labelled: Sequence[Instance],
        mined: list[Instance],
        output: object,
        yields: PatternYields,
    ) -> "Mining":
        before = Counter((each.word, str(each.sense)) for each in labelled)
        after = before + Counter((each.word, str(each.sense)) for each in mined)
        words: dict[str, dict[str, dict[str, int]]] = {}
        for word, sense in sorted(after, key=lambda pair: (pair[0], -before[pair], pair[1])):
            counts = words.setdefault(word, {"before": {}, "after": {}})
            counts["before"][sense], counts["after"][sense] = (
                before[word, sense],
                after[word, sense],
            )
        saved = None if output is None else str(output)
        shapes, patterns, ambiguous = yields
        return cls(mined, saved, len(labelled), len(mined), shapes, words, patterns, ambiguous)

    def __rich__(self) -> RenderableType:
        columns = ["Patterns", *map(str.title, COUNTS[1:]), "Same", "If rare"]
        shapes: list[list[Cell]] = [
            [
                *(each[name] for name in ("shape", "patterns", *COUNTS[1:])),
                *(percent(each[name]) for name in ("one_sense", "one_sense_rare")),
            ]
            for each in self.shapes
        ]
        gains = {
            w: sum(c["after"].values()) - sum(c["before"].values()) for w, c in self.words.items()
        }
        words = [
            [word, *(_distribution(self.words[word][when]) for when in ("before", "after"))]
            for word in sorted(gains, key=gains.__getitem__, reverse=True)[:_SHOWN_WORDS]
        ]
        fields = "pattern", "sense", *COUNTS
        patterns = [[each[name] for name in fields] for each in self.patterns[:_SHOWN_PATTERNS]]
        most = f", for the {_SHOWN_WORDS} words that gain most" * (len(gains) > _SHOWN_WORDS)
        place = f", in {self.output}" if self.output else ""
        mined = {"Mined": f"{self.mined:,} instances for {self.labelled:,} labelled{place}"}
        senses = Table(f"Instances of each sense{most}", ["Word", "Before", "After"], words)
        if not self.shapes:  # an encoder labelled them
            return stacked(senses, facts(mined))
        summary = {
            "Same": "How often, in percent, labelled instances that share a pattern share a sense",
            **mined,
            "Unused": f"{self.ambiguous_patterns:,} patterns that are labelled with two senses",
        }
        return stacked(
            Table("Instances by kind of pattern", ["Shape", *columns], shapes),
            senses,
            Table("The most productive patterns", [*map(str.title, fields)], patterns),
            facts(summary),
        )


def _distribution(counts: dict[str, int]) -> str:
    return ", ".join(f"{sense} {count:,}" for sense, count in counts.items())
