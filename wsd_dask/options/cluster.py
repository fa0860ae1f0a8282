from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Annotated, Any

from wsd_dask.options.declare import Location, about, options
from wsd_dask.options.marks import Mark

if TYPE_CHECKING:
    from distributed import Client
else:
    Client = Any  # importing it takes a second, so `connect` checks the type


@options
class ConnectionOptions:
    """Everything about a cluster but its size."""

    _: KW_ONLY
    memory_limit: Annotated[str, about("Memory for each local worker, such as 2GB.")] = "auto"
    scheduler: Annotated[
        Location | None, about("Address or scheduler file of a running Dask scheduler.")
    ] = None
    wait: Annotated[
        int, about("Seconds to wait while that scheduler has no workers.", ge=0, le=10**7)
    ] = 60
    tls_ca_file: Annotated[Location | None, about("Certificate authority of the cluster.")] = None
    tls_cert: Annotated[Location | None, about("This client's TLS certificate.")] = None
    tls_key: Annotated[Location | None, about("This client's private key.")] = None


@options
class ClusterOptions(ConnectionOptions):
    """Where a command computes."""

    _: KW_ONLY
    workers: Annotated[
        int | None,
        about("Local worker processes, of one thread each. By default the input decides.", ge=1),
    ] = None
    client: Annotated[
        Client | None, about("A distributed.Client, whose cluster does the work."), Mark.PYTHON_ONLY
    ] = None

    def __getstate__(self) -> dict[str, Any]:
        """Options may be sent to workers, which a connection cannot."""
        return vars(self) | {"client": None}
