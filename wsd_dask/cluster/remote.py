"""Joining a running scheduler, and checking that its workers can do the job."""

import json
import logging
import os
import ssl
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import dask
import distributed
from distributed.utils import silence_logging_cmgr
from distributed.versions import VersionMismatchWarning

from wsd_dask.cluster.local import NO_MESSAGE_LOG
from wsd_dask.console import announce
from wsd_dask.errors import WsdError
from wsd_dask.options.cluster import ConnectionOptions

CONNECT_SECONDS = 10
_POLL_SECONDS = 0.5
_MUST_MATCH = ("wsd_dask", "dask", "distributed")


@contextmanager
def join(options: ConnectionOptions) -> Iterator[distributed.Client]:
    address, security = _address(str(options.scheduler)), _security(options)
    if security and address.startswith("tcp://"):
        raise WsdError(
            f"{address} is not encrypted. With the --tls options, name a tls:// address."
        )
    try:
        with dask.config.set(NO_MESSAGE_LOG), warnings.catch_warnings():
            warnings.simplefilter("ignore", VersionMismatchWarning)  # see `check_workers`
            client = distributed.Client(
                address, security=security, timeout=CONNECT_SECONDS, set_as_default=False
            )
    except (OSError, ValueError, TypeError) as error:
        raise WsdError(
            f"Cannot reach a scheduler at {address} ({error.__cause__ or error}). Check the "
            "address, and for TLS, --tls-ca-file, --tls-cert and --tls-key."
        ) from error
    with silence_logging_cmgr(logging.CRITICAL), client:
        announce(f"Dashboard: {client.dashboard_link}")
        if not _await_workers(client, options.wait, threading.Event()):
            raise _no_workers(address, options.wait)
        check_workers(client)
        with _watched(client, address, options.wait):
            yield client


def check_workers(client: distributed.Client) -> None:
    """Refuse a cluster with other versions."""
    look = _version_reader()
    here = look()
    there = {"The scheduler": client.run_on_scheduler(look)}
    there |= {f"The worker {address}": found for address, found in client.run(look).items()}
    for place, found in there.items():
        if wrong := [name for name in here if found[name] != here[name]]:
            theirs = ", ".join(f"{n} {found[n]}" if found[n] else f"no {n}" for n in wrong)
            ours = ", ".join(f"{name} {here[name]}" for name in wrong)
            raise WsdError(
                f"{place} has {theirs}, and this machine has {ours}. Install the same versions on "
                "the scheduler and every worker."
            )


def _version_reader() -> Callable[[], dict[str, str | None]]:
    """A nested function travels as code, and so runs even where wsd-dask is not installed."""

    def read() -> dict[str, str | None]:
        import importlib
        import sys

        found: dict[str, str | None] = {"Python": "{}.{}".format(*sys.version_info)}
        for name in _MUST_MATCH:
            try:
                found[name.replace("_", "-")] = importlib.import_module(name).__version__
            except ImportError:
                found[name.replace("_", "-")] = None
        return found

    return read


def _address(scheduler: str) -> str:
    path = os.path.expanduser(scheduler)
    if not os.path.isfile(path):
        if ":" in scheduler:
            return scheduler
        raise WsdError(
            f"There is no scheduler file {scheduler}. Name one, or an address such as "
            "tcp://10.0.0.5:8786."
        )
    try:
        with open(path, "rb") as file:
            return str(json.load(file)["address"])
    except (ValueError, KeyError, TypeError):
        raise WsdError(
            f"{scheduler} is not a file written by `dask scheduler --scheduler-file`."
        ) from None


def _security(options: ConnectionOptions) -> distributed.Security | None:
    """None leaves it to Dask's own configuration."""
    files = {
        "tls_ca_file": options.tls_ca_file,
        "tls_client_cert": options.tls_cert,
        "tls_client_key": options.tls_key,
    }
    paths = {name: os.path.expanduser(path) for name, path in files.items() if path}
    if not paths:
        return None
    for path in paths.values():
        if not os.path.isfile(path):
            raise WsdError(f"There is no file {path}. Check the --tls options.")
    if not (options.tls_ca_file and options.tls_cert):
        raise WsdError("TLS needs --tls-ca-file and --tls-cert, and --tls-key if the key is apart.")
    security = distributed.Security(require_encryption=True, **paths)
    try:
        security.get_connection_args("client")
    except ssl.SSLError as error:
        raise WsdError(
            f"The --tls files must be in PEM form, and the key the certificate's own ({error})."
        ) from None
    return security


def _await_workers(client: distributed.Client, seconds: int, stop: threading.Event) -> bool:
    if client.nthreads():
        return True
    announce(f"The scheduler has no workers. Waiting up to {seconds:,} s for one (--wait).")
    # An adaptive cluster starts workers only for tasks that are waiting.
    demand = client.submit(int, key=f"wait for a worker-{uuid.uuid4().hex}")
    deadline = time.monotonic() + seconds
    try:
        while time.monotonic() < deadline:
            if stop.wait(_POLL_SECONDS) or client.nthreads():
                return True
        return False
    finally:
        demand.release()


@contextmanager
def _watched(client: distributed.Client, address: str, seconds: int) -> Iterator[None]:
    """Dask would wait for ever once the last worker is gone. Closing the client ends that."""
    stop, deserted = threading.Event(), threading.Event()

    def watch() -> None:
        with suppress(Exception):  # a lost scheduler shows in the job itself
            while not stop.wait(4 * _POLL_SECONDS):
                if not _await_workers(client, seconds, stop):
                    deserted.set()
                    client.close()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except Exception as error:
        if deserted.is_set():
            raise _no_workers(address, seconds) from error
        if client.status != "running":
            raise WsdError(
                f"Lost the scheduler at {address}. Start it and run the command again to go on."
            ) from error
        raise
    finally:
        stop.set()


def _no_workers(address: str, seconds: int) -> WsdError:
    return WsdError(
        f"The scheduler at {address} had no workers for {seconds:,} s. Start some with `dask "
        "worker`, or raise --wait, and run the command again."
    )
