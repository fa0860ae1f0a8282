"""``wsd train``"""

from wsd_dask.api.folders import result_folder
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.identification.training_job import TrainingJob
from wsd_dask.options.train import TrainOptions
from wsd_dask.report.training import System, Training
from wsd_dask.tagging.builtin import builtin_classifier
from wsd_dask.tagging.folder import write_model
from wsd_dask.tagging.model import Model


@verb(TrainOptions)
def train(options: TrainOptions) -> Training:
    job = TrainingJob(options)
    builtin = builtin_classifier() if job.wants_builtin else None
    test, systems, first = job.test, [], None
    with (
        result_folder(options.output, "train") as output,
        connect(job.options, small=job.is_small) as cluster,
    ):
        for name, mined, identifier in job.run(cluster, output.scratch, builtin):
            model = Model(identifier.classifier.inventory, identifier, job.overrides)
            first = first or model
            if test:
                systems.append(System.of(name, test, model.answers(test), mined))
        assert first is not None
        if options.output is not None:
            write_model(first, output.draft)
    if test:
        guesses = [job.inventory.commonest.get(each.word) for each in test]
        systems.append(System.of("commonest", test, guesses))
    saved = None if options.output is None else str(options.output)
    counts = len(job.instances), len(first.words)
    return Training(first, options.model, saved, first.language, *counts, job.tried, systems)
