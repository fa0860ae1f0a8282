"""``wsd mine``"""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import RenderableType

from wsd_dask.api.labelled import read_excluded, read_labelled
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import check_instance_path, is_instance_file, write_instances
from wsd_dask.formats.output import local_path, scratch_beside
from wsd_dask.formats.tables import write_csv
from wsd_dask.identification.inventory import language_of
from wsd_dask.identification.mining import OUTCOMES, Mined, Miner
from wsd_dask.identification.patterns import AMBIGUOUS, shape_name
from wsd_dask.indexing.corpus import is_small, open_corpus
from wsd_dask.options.declare import listed, names_of
from wsd_dask.options.mine import MineOptions
from wsd_dask.report.result import Result
from wsd_dask.report.tables import Cell, Table, percent
from wsd_dask.report.terminal import facts, stacked

_SHOWN_WORDS, _SHOWN_PATTERNS = 30, 10
_COUNTS = ("labelled", *OUTCOMES, "mined")


@dataclass(frozen=True)
class Mining(Result):
    output: str
    labelled: int
    mined: int
    shapes: list[dict[str, Any]]  # the paper's Table 2
    words: dict[str, dict[str, dict[str, int]]]  # Table 3: counts of senses, before and after
    patterns: list[dict[str, Any]]  # those that were looked for, the most productive first
    ambiguous_patterns: int  # left out, because the labelled data has them with two senses

    def __rich__(self) -> RenderableType:
        columns = ["Patterns", *map(str.title, _COUNTS[1:]), "Same", "If rare"]
        shapes: list[list[Cell]] = [
            [
                *(each[name] for name in ("shape", "patterns", *_COUNTS[1:])),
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
        fields = "pattern", "sense", *_COUNTS
        patterns = [[each[name] for name in fields] for each in self.patterns[:_SHOWN_PATTERNS]]
        most = f", for the {_SHOWN_WORDS} words that gain most" * (len(gains) > _SHOWN_WORDS)
        summary = {
            "Same": "How often, in percent, labelled instances that share a pattern share a sense",
            "Mined": f"{self.mined:,} instances for {self.labelled:,} labelled, in {self.output}",
            "Unused": f"{self.ambiguous_patterns:,} patterns that are labelled with two senses",
        }
        return stacked(
            Table("Instances by kind of pattern", ["Shape", *columns], shapes),
            Table(f"Instances of each sense{most}", ["Word", "Before", "After"], words),
            Table("The most productive patterns", [*map(str.title, fields)], patterns),
            facts(summary),
        )


def _distribution(counts: dict[str, int]) -> str:
    return ", ".join(f"{sense} {count:,}" for sense, count in counts.items())


@verb(MineOptions)
def mine(options: MineOptions) -> Mining:
    check_instance_path(options.output)
    _check_outputs(options)
    corpus = listed(options.corpus)
    if (
        corpus[1:]
        and not options.format
        and is_instance_file(corpus[:1], encoding=options.encoding)
    ):
        raise WsdError(
            f"{corpus[0]} is labelled, but stands among the corpus. Give LABELLED as one file, a "
            "folder or a quoted glob. If it is corpus, name its --format."
        )
    labelled, excluded = read_labelled(options.labelled, options.encoding), read_excluded(options)
    options = replace(options, language=options.language or language_of(labelled))
    with (
        scratch_beside(options.output, "mine") as scratch,
        connect(options, small=is_small(options.corpus, options.language)) as cluster,
    ):
        miner = Miner(open_corpus(cluster, options.corpus, options, scratch), labelled, excluded)
        (mined,) = miner.mine(cluster, [miner.quota(options.ngram, options.ratio)], options.seed)
    write_instances(options.output, mined.instances)
    patterns = _patterns(miner, mined)
    if options.patterns:
        write_csv(
            options.patterns, patterns, columns=["word", "sense", "shape", "pattern", *_COUNTS]
        )

    before = Counter((each.word, each.sense) for each in labelled)
    after = before + Counter((each.word, each.sense) for each in mined.instances)
    words = {
        word: {
            "before": {sense: before[word, sense] for sense in senses},
            "after": {sense: after[word, sense] for sense in senses},
        }
        for word, senses in zip(miner.inventory.words, miner.inventory.senses, strict=True)
    }
    return Mining(
        output=str(options.output),
        labelled=len(labelled),
        mined=len(mined.instances),
        shapes=[_shape(miner, shape, patterns) for shape in mined.quota.shapes],
        words=words,
        patterns=patterns,
        ambiguous_patterns=int(np.count_nonzero(mined.quota.sense == AMBIGUOUS)),
    )


def _check_outputs(options: MineOptions) -> None:
    taken = [options.labelled, *names_of(options.corpus), *names_of(options.exclude)]
    for output in filter(None, (options.output, options.patterns)):
        if local_path(output).resolve() in {Path(each).expanduser().resolve() for each in taken}:
            raise WsdError(f"{output} is named twice. Give each output a file of its own.")
        taken.append(output)


def _patterns(miner: Miner, mined: Mined) -> list[dict[str, Any]]:
    quota = mined.quota
    sought = np.flatnonzero(np.append(quota.wanted, 0)[quota.sense] > 0)
    keys = quota.patterns.keys[sought]
    seeds = np.sort(miner.seeds.keys, axis=None)
    labelled = np.searchsorted(seeds, keys, side="right") - np.searchsorted(seeds, keys)
    taken = np.bincount(mined.patterns, minlength=len(quota.sense))
    counts = np.vstack([labelled, mined.counts[:, sought], taken[sought]]).T.tolist()
    rows = []
    for name, number, row in zip(miner.spell(keys), quota.sense[sought], counts, strict=True):
        word, sense = miner.inventory.all_senses[number]
        about = {"word": word, "sense": sense, "shape": name.split()[0], "pattern": name}
        rows.append(about | dict(zip(_COUNTS, row, strict=True)))
    return sorted(rows, key=lambda row: (-row["mined"], -row["matches"], row["pattern"]))


def _shape(miner: Miner, shape: int, patterns: list[dict[str, Any]]) -> dict[str, Any]:
    own = [row for row in patterns if row["shape"] == shape_name(shape)]
    is_rare = np.ones(len(miner.inventory.all_senses), bool)
    is_rare[miner.inventory.sense_bounds[:-1]] = False
    return {
        "shape": shape_name(shape),
        "patterns": len(own),
        **{name: sum(row[name] for row in own) for name in _COUNTS[1:]},
        "one_sense": miner.seeds.agreement(shape, np.ones_like(is_rare)),
        "one_sense_rare": miner.seeds.agreement(shape, is_rare),
    }
