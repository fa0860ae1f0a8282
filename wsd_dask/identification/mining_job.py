"""From the options of ``wsd mine`` to mined instances."""

from dataclasses import replace
from pathlib import Path

from wsd_dask.cluster import Cluster
from wsd_dask.contexts.building import kept_vectors
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.errors import WsdError
from wsd_dask.formats.labelled import check_instance_path, is_instance_file
from wsd_dask.formats.output import local_path
from wsd_dask.formats.records import Instance
from wsd_dask.identification.inventory import Inventory
from wsd_dask.identification.labelled import language_of, read_excluded, read_labelled
from wsd_dask.identification.linear import Inputs
from wsd_dask.identification.mining import Miner
from wsd_dask.identification.teaching import doubtful_uses, labelled_by
from wsd_dask.identification.training import LinearTrainer
from wsd_dask.identification.yields import PatternYields, pattern_yields
from wsd_dask.indexing.corpus import is_small, open_corpus, source_list
from wsd_dask.options.declare import listed
from wsd_dask.options.instances import is_location
from wsd_dask.options.mine import MineOptions
from wsd_dask.pretrained.choosing import choose_encoder
from wsd_dask.store import Store


class MiningJob:
    """Reads and checks all its input when it is made, before any cluster starts."""

    def __init__(self, options: MineOptions) -> None:
        _check(options)
        self.labelled = read_labelled(options.labelled, options.encoding)
        self._excluded = read_excluded(options)
        language = options.language or language_of(self.labelled, options.corpus)
        self.options = replace(options, language=language)
        self._encoder = (
            choose_encoder(options.encoder, language, prompted=False) if options.encoder else None
        )

    @property
    def is_small(self) -> bool:
        """Whether it is quicker without worker processes."""
        return not self._encoder and is_small(self.options.corpus, self.options.language)

    def run(self, cluster: Cluster, scratch: Path) -> tuple[list[Instance], PatternYields]:
        options = self.options
        store = open_corpus(cluster, options.corpus, options, scratch)
        if self._encoder:
            return self._by_encoder(cluster, store, self._encoder), PatternYields([], [], 0)
        miner = Miner(store, self.labelled, self._excluded)
        (mined,) = miner.mine(cluster, [miner.quota(options.ngram, options.ratio)], options.seed)
        return mined.instances, pattern_yields(miner, mined)

    def _by_encoder(self, cluster: Cluster, store: Store, encoder: TextEncoder) -> list[Instance]:
        inventory = Inventory.of(self.labelled, *store.tokenization)
        # The store keeps the vectors, so a job that was interrupted goes on where it was.
        inputs = Inputs.of(inventory, encoder.for_job(kept_vectors(store, encoder)))
        trainer = LinearTrainer(cluster, self.labelled, inputs)
        quick, limit, seed = trainer.fit(with_vectors=False), self.options.limit, self.options.seed
        uses = doubtful_uses(cluster, store, quick, self.labelled, self._excluded, limit, seed)
        return labelled_by(cluster, trainer.fit(), uses)


def _check(options: MineOptions) -> None:
    if options.encoder == "cloze":
        raise WsdError("Mining takes a pretrained encoder, such as bert, or none for N-grams.")
    if options.encoder and options.patterns:
        raise WsdError("--patterns is for mining by N-grams. Leave out either it or --encoder.")
    if options.output is not None:
        check_instance_path(options.output)
    corpus = source_list(options.corpus)
    taken = [*filter(is_location, [*listed(options.labelled), *listed(options.exclude)]), *corpus]
    for output in filter(None, (options.output, options.patterns)):
        if local_path(output).resolve() in {Path(each).expanduser().resolve() for each in taken}:
            raise WsdError(f"{output} is named twice. Give each output a file of its own.")
        taken.append(output)
    if (
        corpus[1:]
        and not options.format
        and is_instance_file(corpus[:1], encoding=options.encoding)
    ):
        raise WsdError(
            f"{corpus[0]} is labelled, but stands among the corpus. Give LABELLED as one file, a "
            "folder or a quoted glob. If it is corpus, name its --format."
        )
