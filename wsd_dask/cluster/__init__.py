"""Starting or joining a cluster, and running stages on it. Nothing else knows `distributed`."""

from wsd_dask.cluster.connect import connect, leased
from wsd_dask.cluster.tasks import Cluster, Future

__all__ = ["Cluster", "Future", "connect", "leased"]
