"""What each mining pattern found: the paper's Table 2, and the rows behind it."""

from typing import Any, NamedTuple

import numpy as np

from wsd_dask.identification.mining import OUTCOMES, Mined, Miner
from wsd_dask.identification.patterns import AMBIGUOUS, shape_name

COUNTS = ("labelled", *OUTCOMES, "mined")
PATTERN_COLUMNS = ("word", "sense", "shape", "pattern", *COUNTS)


class PatternYields(NamedTuple):
    shapes: list[dict[str, Any]]
    patterns: list[dict[str, Any]]  # those that were looked for, the most productive first
    ambiguous: int  # left out, because the labelled data has them with two senses


def pattern_yields(miner: Miner, mined: Mined) -> PatternYields:
    patterns = _patterns(miner, mined)
    shapes = [_shape(miner, shape, patterns) for shape in mined.quota.shapes]
    return PatternYields(shapes, patterns, int(np.count_nonzero(mined.quota.sense == AMBIGUOUS)))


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
        rows.append(about | dict(zip(COUNTS, row, strict=True)))
    return sorted(rows, key=lambda row: (-row["mined"], -row["matches"], row["pattern"]))


def _shape(miner: Miner, shape: int, patterns: list[dict[str, Any]]) -> dict[str, Any]:
    own = [row for row in patterns if row["shape"] == shape_name(shape)]
    is_rare = np.ones(len(miner.inventory.all_senses), bool)
    is_rare[miner.inventory.sense_bounds[:-1]] = False
    return {
        "shape": shape_name(shape),
        "patterns": len(own),
        **{name: sum(row[name] for row in own) for name in COUNTS[1:]},
        "one_sense": miner.seeds.agreement(shape, np.ones_like(is_rare)),
        "one_sense_rare": miner.seeds.agreement(shape, is_rare),
    }
