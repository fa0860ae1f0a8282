"""``wsd pseudowords``"""

from wsd_dask.api.folders import result_folder
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.discovery.settings import PAPER_MODELS, given_values, variants_of
from wsd_dask.evaluation.running import run_study
from wsd_dask.formats.lists import read_pairs
from wsd_dask.indexing.corpus import is_small, open_corpus
from wsd_dask.options.pseudowords import PseudowordsOptions
from wsd_dask.report.pseudowords import Study, write_study


@verb(PseudowordsOptions)
def pseudowords(options: PseudowordsOptions) -> Study:
    groups, variants = read_pairs(options.pairs), variants_of(given_values(options), PAPER_MODELS)
    with result_folder(options.output, "pseudowords") as output:
        with connect(options, small=is_small(options.train, options.language)) as cluster:
            train = open_corpus(cluster, options.train, options, output.scratch, name="train")
            like = train.tokenization
            test = open_corpus(
                cluster, options.test, options, output.scratch, name="test", like=like
            )
            findings = run_study(
                cluster, train, test, groups, variants, runs=options.runs, seed=options.seed
            )
        study = Study(**vars(findings), output=str(output.path), folder=output)
        write_study(study, output.draft)
    return study
