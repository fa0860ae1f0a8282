"""Choosing the cluster for a command, and sharing it between commands."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import distributed

from wsd_dask.cluster import local, remote
from wsd_dask.cluster.plugin import job_plugin
from wsd_dask.cluster.tasks import Cluster
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.options.cluster import ClusterOptions


class Lease:
    """A cluster that starts when it is first needed, and is kept for the commands that follow."""

    def __init__(self, options: ClusterOptions, report: Path | None) -> None:
        self.options, self.report = options, report
        self.stack = ExitStack()
        self.timings: dict[str, float] = {}
        self._cluster: Cluster | None = None
        self._is_for_small_jobs = False

    def cluster(self, small: bool) -> Cluster:
        if self._cluster is None or (self._is_for_small_jobs and not small):
            self.stack.close()
            client = _client(self.options, small, self.stack)
            self._cluster = Cluster(client, self.timings)
            self.stack.enter_context(job_plugin(client, self._cluster.job))
            self._is_for_small_jobs = small and not (
                self.options.workers or self.options.scheduler or self.options.client
            )
            if self.report:
                self.stack.enter_context(_performance_report(client, self.report))
        return self._cluster


_current: ContextVar[Cluster | Lease | None] = ContextVar("cluster", default=None)


@contextmanager
def connect(options: ClusterOptions, *, small: bool = False) -> Iterator[Cluster]:
    """The cluster that the options ask for; otherwise the caller's own, or else a local one.

    For a ``small`` job, starting processes would cost more than the work, so the same graphs run on
    a cluster inside this process. A nested call shares the outer call's cluster.
    """
    with ExitStack() as stack:
        outer = _current.get() or stack.enter_context(leased(options))
        cluster = outer.cluster(small) if isinstance(outer, Lease) else outer
        stack.callback(_current.reset, _current.set(cluster))
        yield cluster


@contextmanager
def leased(options: ClusterOptions, *, report: Path | None = None) -> Iterator[Lease]:
    """Make every `connect` inside share one cluster, whose performance report goes to a file."""
    lease = Lease(options, report)
    with lease.stack:
        token = _current.set(lease)
        try:
            yield lease
        finally:
            _current.reset(token)


@contextmanager
def _performance_report(client: distributed.Client, path: Path) -> Iterator[None]:
    report = distributed.performance_report(str(path), mode="inline")
    with client.as_current():
        report.__enter__()
    yield
    try:
        with client.as_current():
            report.__exit__(None, None, None)
    except Exception as error:  # The scheduler draws it, and may lack Bokeh. The work is done.
        announce(f"Dask could not make its performance report: {error}")


def _client(options: ClusterOptions, small: bool, stack: ExitStack) -> distributed.Client:
    if options.client is not None:
        return _checked(options.client, options)
    if options.scheduler:
        if options.workers:
            raise WsdError("Give either --workers or --scheduler, not both.")
        return stack.enter_context(remote.join(options))
    if options.tls_ca_file or options.tls_cert or options.tls_key:
        raise WsdError("The --tls options are for a running cluster. Name its --scheduler.")
    if not options.workers and (client := _callers_own()):
        remote.check_workers(client)
        return client
    in_process = small and not options.workers
    return stack.enter_context(
        local.start(options.workers, options.memory_limit, in_process=in_process)
    )


def _checked(client: object, options: ClusterOptions) -> distributed.Client:
    if not isinstance(client, distributed.Client):
        raise WsdError(f"'client' takes a distributed.Client, not a {type(client).__name__}.")
    if options.workers or options.scheduler:
        raise WsdError("Give only one of 'client', 'workers' and 'scheduler'.")
    if client.asynchronous or client.status != "running":
        raise WsdError("'client' has to be open, and made without asynchronous=True.")
    remote.check_workers(client)
    return client


def _callers_own() -> distributed.Client | None:
    with suppress(ValueError):
        return distributed.default_client()
    return None
