"""``wsd pairs``"""

import numpy as np

from wsd_dask.api.folders import scratch_folder
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.errors import WsdError
from wsd_dask.evaluation.pairs import propose_pseudowords
from wsd_dask.formats.output import output_file
from wsd_dask.indexing.corpus import existing_store, is_small, open_corpus
from wsd_dask.indexing.vocabulary import build_vocabulary
from wsd_dask.language.conflation import Conflation
from wsd_dask.options.declare import listed
from wsd_dask.options.pairs import PairsOptions
from wsd_dask.report.pseudowords import Proposals


@verb(PairsOptions)
def pairs(options: PairsOptions) -> Proposals:
    shares = np.array(listed(options.shares), float)
    if len(shares) < 2:
        raise WsdError("Give --shares a share for each of two or more senses, such as 86,14.")
    small = existing_store(options.corpus) is not None or is_small(options.corpus, options.language)
    with (
        scratch_folder(options.output, "pairs") as scratch,
        connect(options, small=small) as cluster,
    ):
        store = open_corpus(cluster, options.corpus, options, scratch)
        vocabulary = build_vocabulary(cluster, store, Conflation())
        words = vocabulary.commonest(None, tuple(store.counting["stop_words"]))
    found = propose_pseudowords(
        words, shares / shares.sum(), options.occurrences, options.count, options.seed
    )
    if options.output is not None:
        with output_file(options.output) as draft:
            draft.write_text("".join(f"{name}\n" for name in found), "utf-8")
    return Proposals(found)
