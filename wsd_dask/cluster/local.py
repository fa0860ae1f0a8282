"""A cluster on this machine, which listens on loopback only and admits nobody but this job."""

import logging
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from multiprocessing import resource_tracker
from types import ModuleType
from typing import Any

import dask
import distributed
from dask.system import CPU_COUNT
from dask.utils import parse_bytes
from distributed.system import MEMORY_LIMIT
from threadpoolctl import threadpool_limits

from wsd_dask.cluster.dashboard import lock_dashboard
from wsd_dask.cluster.tuning import ALLOCATOR
from wsd_dask.console import announce
from wsd_dask.errors import WsdError

LOOPBACK = "127.0.0.1"
LEAST_MEMORY = "300MB"  # what a worker takes before it holds any data
AMPLE_MEMORY = "2GB"  # for a worker on full-sized blocks

# For debugging, each connection keeps its last thousand messages: a gigabyte of EM's parameters.
NO_MESSAGE_LOG = {"distributed.admin.low-level-log-length": 0}
_SETTINGS = {
    **NO_MESSAGE_LOG,
    **{f"distributed.nanny.pre-spawn-environ.{name}": v for name, v in ALLOCATOR.items()},
    "distributed.worker.http.routes": [],  # they would be open to every user of the machine
    # Tasks are long, so one that waits behind another may keep a second worker idle.
    "distributed.scheduler.worker-saturation": 1.0,
    # A worker that paused for memory it cannot spill would never resume.
    "distributed.worker.memory.pause": False,
    # The sampling profiler takes the GIL from tasks a hundred times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.tick.interval": "500ms",
}


@contextmanager
def start(
    workers: int | None, memory_limit: str, *, in_process: bool
) -> Iterator[distributed.Client]:
    workers, memory = _share_machine(workers, memory_limit)
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(_SETTINGS))
        stack.enter_context(threadpool_limits(1))
        if not in_process:
            stack.enter_context(_main_module_hidden())
            stack.enter_context(_environment_restored())
        with nullcontext() if in_process else _interrupts_held():
            local = distributed.LocalCluster(
                n_workers=1 if in_process else workers,
                threads_per_worker=CPU_COUNT if in_process else 1,
                processes=not in_process,
                # In this process the limit would count the caller's own data.
                memory_limit=None if in_process else memory,
                protocol="inproc://" if in_process else "tls://",
                # Whoever can connect can run code. The keys are new, and go to workers by a pipe.
                security=None if in_process else distributed.Security.temporary(),
                host=None if in_process else LOOPBACK,
                dashboard_address=f"{LOOPBACK}:0",
                scheduler_kwargs={"dashboard": not in_process},
                worker_class=_LoopbackWorker if in_process else None,
                local_directory=stack.enter_context(tempfile.TemporaryDirectory(prefix="wsd-")),
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(local)
        assert local.scheduler is not None
        token = lock_dashboard(local.scheduler)
        if not in_process:
            announce(f"Dashboard: {local.dashboard_link}?token={token}")
        # Results would otherwise pass through the scheduler, and be copied here twice.
        client = distributed.Client(local, set_as_default=False, direct_to_workers=True)
        yield stack.enter_context(client)


class _LoopbackWorker(distributed.Worker):
    """Having no host of its own, a worker in this process would serve HTTP on all interfaces."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options["dashboard_address"] = f"{LOOPBACK}:0"
        super().__init__(*arguments, **options)


def _share_machine(workers: int | None, limit: str) -> tuple[int, int]:
    """How many workers, and the bytes of each. Dask would divide memory by the number of cores."""
    try:
        needed = parse_bytes(AMPLE_MEMORY if limit == "auto" else limit)
    except ValueError:
        needed = 0
    if needed < parse_bytes(LEAST_MEMORY):
        raise WsdError(f"--memory-limit takes a size of at least {LEAST_MEMORY}, such as 2GB.")
    workers = workers or max(1, min(CPU_COUNT, MEMORY_LIMIT // needed))
    return workers, MEMORY_LIMIT // workers if limit == "auto" else needed


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Keep workers from importing the user's script, which then needs no ``__main__`` guard."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _environment_restored() -> Iterator[None]:
    """Dask hands variables to its workers by setting them in this process."""
    names = dask.config.get("distributed.nanny.pre-spawn-environ")
    added = {*names, "PYTHONHASHSEED", "__DASK_PARENT_PID"} - set(os.environ)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C reaches this process alone, which then stops them."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
