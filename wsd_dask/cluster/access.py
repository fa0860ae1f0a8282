"""Whether the workers see the same files as this process."""

import uuid
from collections.abc import Sequence

import distributed
import fsspec

from wsd_dask.errors import WsdError

_MOST_PROBED = 20
_REMEDY = (
    "Every worker needs it under the same path: use a shared file system, or a URL such as s3:// "
    "with credentials in the workers' environment."
)


def require_visible(client: distributed.Client, urls: Sequence[str]) -> None:
    """Of many files, an even sample is tried."""
    if _is_all_here(client, urls):
        return
    if complaint := _complaint(client, urls[:: max(1, -(-len(urls) // _MOST_PROBED))]):
        raise WsdError(f"{complaint} {_REMEDY}")


def require_shared(client: distributed.Client, folder: str) -> None:
    """A new file tells the folder from one that a worker merely has under the same name."""
    if _is_all_here(client, [folder]):
        return
    files, path = fsspec.url_to_fs(probe := f"{folder}/.wsd-probe-{uuid.uuid4().hex}")
    files.pipe_file(path, b"?")
    try:
        complaint = _complaint(client, [probe])
    finally:
        files.rm_file(path)
    if complaint:
        raise WsdError(
            f"{complaint.replace(probe, folder)} {_REMEDY} Only a store has to be shared, so "
            "`wsd index` into such a place and name that store."
        )


def _is_all_here(client: distributed.Client, urls: Sequence[str]) -> bool:
    is_local = isinstance(client.cluster, distributed.LocalCluster)
    return is_local and not any("://" in url for url in urls)


def _complaint(client: distributed.Client, urls: Sequence[str]) -> str | None:
    answers = client.run(_first_unreadable, urls)
    if not (blind := {worker: found for worker, found in answers.items() if found}):
        return None
    worker, (url, reason) = min(blind.items())
    return f"{len(blind)} of {len(answers)} workers cannot see {url} ({worker}: {reason})."


def _first_unreadable(urls: Sequence[str]) -> tuple[str, str] | None:
    for url in urls:
        try:
            files, path = fsspec.url_to_fs(url)
            files.invalidate_cache()
            files.open(path).close()
        except FileNotFoundError:
            return url, "it is not there"
        except Exception as error:  # each storage library has errors of its own
            return url, str(error)
    return None
