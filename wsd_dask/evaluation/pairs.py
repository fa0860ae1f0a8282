"""Choosing the halves of pseudowords, as in section 5.2 of the discrimination paper."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wsd_dask.arrays import Floats, Ints
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.language.conflation import pseudoword_name

SLACK = 1.25  # how far the commonest half may be from the frequency asked for, as a factor
TOLERANCE = 0.02  # how far a half's share may be from the share asked for


def propose_pseudowords(
    words: pa.Table, shares: Floats, occurrences: int, count: int, seed: int
) -> dict[str, list[int]]:
    """From a vocabulary's table: each pseudoword's name, and the frequencies of its halves."""
    words = words.filter(pc.match_substring_regex(words["word"], r"^\pL{2,}$"))
    frequency = words["frequency"].to_numpy()
    if not (groups := propose(frequency, shares, occurrences, count, seed)):
        raise WsdError(f"No words fit those shares of {occurrences:,}. Change --occurrences.")
    if len(groups) < count:
        announce(f"Only {len(groups)} fit. Fewer --occurrences would give more.")
    return {
        pseudoword_name(words["word"].take(group).to_pylist()): frequency[group].tolist()
        for group in groups
    }


def propose(frequency: Ints, shares: Floats, occurrences: int, count: int, seed: int) -> list[Ints]:
    """Up to ``count`` disjoint groups of word ids, each with a word for each share."""
    lead = shares.argmax()
    distance = np.abs(np.log(frequency / (shares[lead] * occurrences)))
    free, groups = np.ones(len(frequency), bool), []
    for first in np.random.default_rng(seed).permutation(np.flatnonzero(distance <= np.log(SLACK))):
        if not free[first]:
            continue
        open_to, group = free.copy(), np.full(len(shares), first)
        open_to[first] = False
        for sense in np.flatnonzero(np.arange(len(shares)) != lead):
            misfit = np.abs(frequency - frequency[first] * shares[sense] / shares[lead])
            group[sense] = np.where(open_to, misfit, np.inf).argmin()
            open_to[group[sense]] = False
        fits = np.abs(frequency[group] / frequency[group].sum() - shares).max() <= TOLERANCE
        if fits and len(set(group)) == len(group) and free[group].all():
            free = open_to
            groups.append(group)
            if len(groups) == count:
                break
    return groups
