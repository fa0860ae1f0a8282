"""``wsd compare``"""

from wsd_dask.api.folders import result_folder
from wsd_dask.api.verb import verb
from wsd_dask.change.comparing import compare_groups
from wsd_dask.change.counts import SenseCounts
from wsd_dask.change.sources import TagSource
from wsd_dask.options.compare import CompareOptions
from wsd_dask.report.change import Comparison, write_comparison
from wsd_dask.report.discovery import TAGS


@verb(CompareOptions)
def compare(options: CompareOptions) -> Comparison:
    source, at = TagSource.open(options.senses, TAGS), str(options.at or "")
    with result_folder(options.output, "compare") as output:
        tags = SenseCounts.read(source.tags, options.by, source.names)
        changes = compare_groups(tags, options.by, at or None, source, options.seed)
        found = changes.groups.labels, changes.words, changes.too_rare
        result = Comparison(str(output.path), options.by, *found, output)
        write_comparison(result, changes, tags, source)
    return result
