"""``wsd mine``"""

from wsd_dask.api.folders import scratch_folder
from wsd_dask.api.verb import verb
from wsd_dask.cluster import connect
from wsd_dask.formats.labelled import write_instances
from wsd_dask.formats.tables import write_table
from wsd_dask.identification.mining_job import MiningJob
from wsd_dask.identification.yields import PATTERN_COLUMNS
from wsd_dask.options.mine import MineOptions
from wsd_dask.report.mining import Mining


@verb(MineOptions)
def mine(options: MineOptions) -> Mining:
    job = MiningJob(options)
    with (
        scratch_folder(options.output, "mine") as scratch,
        connect(job.options, small=job.is_small) as cluster,
    ):
        mined, yields = job.run(cluster, scratch)
    if options.output is not None:
        write_instances(options.output, mined)
    if options.patterns:
        write_table(options.patterns, yields.patterns, columns=PATTERN_COLUMNS)
    return Mining.of(job.labelled, mined, options.output, yields)
