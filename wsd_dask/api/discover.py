"""``wsd discover``"""

from wsd_dask.api.discovery import Discovery
from wsd_dask.api.folders import result_folder
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.console import announce
from wsd_dask.description.describing import Describer
from wsd_dask.discovery.choosing import subject_of, typed_targets, with_files_as_corpus
from wsd_dask.discovery.corpora import is_quick, open_corpora
from wsd_dask.discovery.fitting import discover_senses, failure_message
from wsd_dask.discovery.settings import only_variant
from wsd_dask.formats.labelled import read_instances
from wsd_dask.options.declare import listed
from wsd_dask.options.discover import DiscoverOptions
from wsd_dask.report.discovery import REPORT, TAGS, title_for, write_tags_and_report
from wsd_dask.tagging.folder import write_model


@verb(DiscoverOptions)
def discover(options: DiscoverOptions) -> Discovery:
    """Find the senses of words in a corpus.

    The result describes each sense, gives the tags as a frame, tags new text and saves the model::

        found = wsd.discover(frame, ["bank"])
        found.to_pandas()
        found.predict(["We sat on the bank."])
    """
    options = with_files_as_corpus(options)
    variant, typed = only_variant(options), typed_targets(options)
    method = variant.method(senses="auto", runs=options.runs, seed=options.seed)
    instances = []
    if options.instances:
        instances = read_instances(options.instances, encoding=options.encoding)
    with result_folder(options.output, "discover") as output:
        count = len(typed or {each.word for each in instances}) + (options.top or 0)
        small = is_quick(options, variant, count, output.scratch)
        with connect(options, small=small) as cluster:
            store, background = open_corpora(cluster, options, output.scratch)
            settings = variant.encoder_settings(background)
            counting, seed = settings.counting, options.seed
            subject = subject_of(cluster, options, typed, instances, store, counting.stop_words)
            found = discover_senses(
                cluster,
                subject,
                background,
                settings,
                method,
                sample=options.sample,
                seed=seed,
                balance=listed(options.balance),
                exact=options.exact,
            )
            batches = found.subject.batches()
            words = write_tags_and_report(
                Describer.of(
                    cluster, batches, found.model, found.counts, background, counting, seed
                ),
                output.draft,
                title=title_for(options.instances or options.corpus),
                store=store,
                method=variant.name,
                failures=found.failed,
            )
            model = found.fetch_model(cluster)
        if options.output is not None:
            write_model(model, output.draft)
    for word, reason in found.failed.items():
        announce(failure_message(word, reason))
    files = str(output.path), str(output.path / REPORT), str(output.path / TAGS)
    return Discovery(model, variant.name, *files, words, found.failed, options, output)
