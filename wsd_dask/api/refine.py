"""``wsd refine``"""

from wsd_dask.api.discovery import Discovery
from wsd_dask.api.folders import result_folder
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.contexts.text_encoder import TextEncoder
from wsd_dask.description.describing import Describer
from wsd_dask.discovery.fitting import detached
from wsd_dask.discovery.settings import counting_for
from wsd_dask.errors import WsdError
from wsd_dask.options.declare import listed
from wsd_dask.options.instances import as_sources
from wsd_dask.options.refine import RefineOptions
from wsd_dask.refining.corpora import is_quick, open_material
from wsd_dask.refining.corrections import read_corrections
from wsd_dask.refining.refining import refine_model
from wsd_dask.report.discovery import REPORT, TAGS, title_for, write_tags_and_report
from wsd_dask.tagging.corpus import instances_among, keeping_vectors, reading_all
from wsd_dask.tagging.folder import as_model, write_model


@verb(RefineOptions)
def refine(options: RefineOptions) -> Discovery:
    """Learn from corrections to discovered senses, and write their report anew.

    Labelled lines keep their senses for good, and the others are tagged anew. Senses keep their
    ids and names, and a name that the model lacks makes a new sense::

        better = wsd.refine("senses", "news.store", labels="corrections.csv", divide="bank.2")
        better.refine([{"word": "bank", "text": "The blood bank needs donors.", "sense": "store"}])
    """
    model, seed = as_model(options.senses), options.seed
    if model.is_trained:
        raise WsdError("This model was trained on labels. Add the new ones, and run `wsd train`.")
    if isinstance(encoder := model.classifier.encoder, TextEncoder):
        encoder.check()
    corrections = read_corrections(as_sources(options.labels), model, options.encoding)
    instances = instances_among(options.corpus, options)
    with result_folder(options.output, "refine") as output:
        with connect(options, small=is_quick(options, model, instances)) as cluster:
            material = open_material(cluster, options, model, instances, output.scratch)
            batches, counts, background = material.batches, material.counts, material.background
            divide = listed(options.divide)
            working = keeping_vectors(model, background)
            working = reading_all(working) if options.exact or instances else working
            working = refine_model(cluster, batches, counts, working, corrections, divide, seed)
            model = detached(working)
            counting = counting_for(background, {})
            shared = cluster.share(working)
            words = write_tags_and_report(
                Describer.of(cluster, batches, shared, counts, background, counting, seed),
                output.draft,
                title=title_for(options.corpus),
                store=material.store,
                method=model.method,
                failures=material.absent,
            )
        if options.output is not None:
            write_model(model, output.draft)
    files = str(output.path), str(output.path / REPORT), str(output.path / TAGS)
    return Discovery(model, model.method, *files, words, {}, options, output)
