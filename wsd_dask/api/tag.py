"""``wsd tag``"""

import os
from contextlib import ExitStack
from dataclasses import fields

import pyarrow as pa

from wsd_dask.api.folders import scratch_folder
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.contexts.batches import corpus_batches
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.errors import WsdError
from wsd_dask.formats.output import local_path
from wsd_dask.formats.tags import check_tag_path, write_tags
from wsd_dask.indexing.corpus import is_small, open_corpus, source_list
from wsd_dask.options.index import SourceOptions
from wsd_dask.options.reading import ReadingOptions
from wsd_dask.options.tag import TagOptions
from wsd_dask.report.tagging import Tagging
from wsd_dask.tagging.apply import Extras
from wsd_dask.tagging.corpus import (
    Tagger,
    instances_among,
    keeping_vectors,
    known_instances,
    labels_of,
    reading_all,
)
from wsd_dask.tagging.folder import as_model


@verb(TagOptions)
def tag(options: TagOptions) -> Tagging:
    """Give each use of a model's words its sense, in a corpus of any size or in instances.

    The tags go into the ``output`` file or, without one, stay in the result for `to_pandas`.
    """
    _check(options)
    model, output = as_model(options.model), options.output
    unknown: dict[str, int] = {}
    if isinstance(encoder := model.classifier.encoder, TextEncoder):
        encoder.check()
    with ExitStack() as stack:
        if instances := instances_among(options.input, options):
            batches, unknown = known_instances(instances, model)
            cluster = stack.enter_context(connect(options, small=len(batches) <= 2))
        else:
            scratch = stack.enter_context(scratch_folder(output, "tag"))
            small = is_small(options.input, model.language)
            cluster = stack.enter_context(connect(options, small=small))
            reading = {each.name: getattr(options, each.name) for each in fields(ReadingOptions)}
            like = model.inventory.tokenization
            store = open_corpus(
                cluster, options.input, SourceOptions(**reading), scratch, like=like
            )
            batches, model = corpus_batches(store.segments), keeping_vectors(model, store)
        if options.exact or options.vectors or instances:
            model = reading_all(model)
        tagger = Tagger(model, Extras(*(getattr(options, each.name) for each in fields(Extras))))
        with cluster.stage("tag"):
            tables = tagger.tags(cluster, batches)
            table = None if output else pa.concat_tables(tables)
            count = write_tags(output, tables) if output else len(table or ())
    index = labels_of(options.input)
    return Tagging(str(output) if output else None, count, tagger.senses, unknown, table, index)


def _check(options: TagOptions) -> None:
    paths = source_list(options.input)
    if paths == ["-"]:
        raise WsdError(f"To read sentences from standard input, run `wsd pinyin {options.model}`.")
    if options.output is None:
        return
    check_tag_path(options.output)
    output = local_path(options.output)
    if output.exists() and any(os.path.exists(path) and output.samefile(path) for path in paths):
        raise WsdError(f"{options.output} is the input. Name another file for the tags.")
    if options.vectors and output.suffix.lower() != ".parquet":
        raise WsdError("Vectors can be written to Parquet only. End the output in .parquet.")
