"""Choosing, starting and stopping the cluster for a command."""

import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType

import dask
import distributed
from dask.system import CPU_COUNT
from threadpoolctl import threadpool_limits

from wsd_dask.cluster.tasks import Cluster
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.options.cluster import ClusterOptions

LOOPBACK = "127.0.0.1"

_LOCAL_SETTINGS = {
    # The sampling profiler takes the GIL from tasks a hundred times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
}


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
            self._is_for_small_jobs = small and not (self.options.workers or self.options.scheduler)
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
    if options.scheduler and options.workers:
        raise WsdError("Give either --workers or --scheduler, not both.")
    if options.scheduler:
        return stack.enter_context(_join(options))
    if not options.workers:
        with suppress(ValueError):
            return distributed.default_client()
    stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
    stack.enter_context(threadpool_limits(1))
    in_process = small and not options.workers
    if not in_process:
        stack.enter_context(_main_module_hidden())
    local = distributed.LocalCluster(
        n_workers=1 if in_process else options.workers or CPU_COUNT,
        threads_per_worker=CPU_COUNT if in_process else 1,
        processes=not in_process,
        memory_limit=options.memory_limit,
        protocol="inproc://" if in_process else "tcp://",
        host=None if in_process else LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        scheduler_kwargs={"dashboard": not in_process},
        worker_dashboard_address=None,
        local_directory=stack.enter_context(tempfile.TemporaryDirectory(prefix="wsd-")),
        silence_logs=logging.CRITICAL,
    )
    stack.enter_context(local)
    if not in_process:
        announce(f"Dashboard: {local.dashboard_link}")
    return stack.enter_context(distributed.Client(local, set_as_default=False))


def _join(options: ClusterOptions) -> distributed.Client:
    scheduler = str(options.scheduler)
    place = "scheduler_file" if os.path.isfile(scheduler) else "address"
    try:
        client = distributed.Client(**{place: scheduler}, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WsdError(f"Cannot reach a scheduler at {scheduler}: {error}") from error
    announce(f"Dashboard: {client.dashboard_link}")
    return client


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Keep workers from importing the user's script, which then needs no ``__main__`` guard."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
