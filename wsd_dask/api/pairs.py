"""``wsd pairs``"""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.compute as pc
from rich.console import RenderableType

from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.pairs import propose
from wsd_dask.formats.output import output_file, scratch_beside
from wsd_dask.indexing.corpus import existing_store, is_small, open_corpus
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation, pseudoword_name
from wsd_dask.options.declare import listed
from wsd_dask.options.pairs import PairsOptions
from wsd_dask.report.result import Result
from wsd_dask.report.tables import Table


@dataclass(frozen=True)
class Proposals(Result):
    pseudowords: dict[str, list[int]]  # the frequency of each half

    def __rich__(self) -> RenderableType:
        rows = [
            (
                name,
                " / ".join(f"{n:,}" for n in counts),
                " / ".join(f"{n / sum(counts):.0%}" for n in counts),
            )
            for name, counts in self.pseudowords.items()
        ]
        note = "Only frequencies are matched. `wsd discover` shows if a half is ambiguous itself."
        return Table("Pseudowords", ["Halves", "Frequencies", "Shares"], rows, note)


@verb(PairsOptions)
def pairs(options: PairsOptions) -> Proposals:
    shares = np.array(listed(options.shares), float)
    if len(shares) < 2:
        raise WsdError("Give --shares a share for each of two or more senses, such as 86,14.")
    small = existing_store(options.corpus) is not None or is_small(options.corpus, options.language)
    folder = scratch_beside(options.output, "pairs") if options.output else TemporaryDirectory()
    with folder as scratch, connect(options, small=small) as cluster:
        store = open_corpus(cluster, options.corpus, options, Path(scratch))
        vocabulary = build_vocabulary(cluster, store, Conflation())
        words = vocabulary.commonest(None, tuple(store.counting["stop_words"]))
    words = words.filter(pc.match_substring_regex(words["word"], r"^\pL{2,}$"))
    frequency = words["frequency"].to_numpy()
    groups = propose(
        frequency, shares / shares.sum(), options.occurrences, options.count, options.seed
    )
    if not groups:
        raise WsdError(
            f"No words fit those shares of {options.occurrences:,}. Change --occurrences."
        )
    if len(groups) < options.count:
        announce(f"Only {len(groups)} fit. Fewer --occurrences would give more.")
    found = {
        pseudoword_name(words["word"].take(g).to_pylist()): frequency[g].tolist() for g in groups
    }
    if options.output is not None:
        with output_file(options.output) as draft:
            draft.write_text("".join(f"{name}\n" for name in found), "utf-8")
    return Proposals(found)
