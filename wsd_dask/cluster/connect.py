"""Choosing, starting and stopping the cluster for a command."""

import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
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

_current: ContextVar[Cluster | None] = ContextVar("cluster", default=None)

_LOCAL_SETTINGS = {
    # The sampling profiler takes the GIL from tasks a hundred times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
}


@contextmanager
def connect(options: ClusterOptions, *, small: bool = False) -> Iterator[Cluster]:
    """The cluster that the options ask for; otherwise the caller's own, or else a local one.

    For a ``small`` job, starting processes would cost more than the work, so the same graphs run on
    a cluster inside this process. A nested call shares the outer call's cluster.
    """
    if (outer := _current.get()) is not None:
        yield outer
        return
    with ExitStack() as stack:
        cluster = Cluster(_client(options, small, stack))
        stack.callback(_current.reset, _current.set(cluster))
        yield cluster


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
