"""What a job needs of the scheduler, for as long as the job lasts."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import dask
import distributed


@contextmanager
def job_plugin(client: distributed.Client, job: str) -> Iterator[None]:
    """``job`` stands in the key of each of the job's tasks."""
    plugin = _JobPlugin(job, client.id)
    client.register_plugin(plugin)
    try:
        yield
    finally:
        if client.status == "running":
            with suppress(OSError):  # a scheduler that is lost keeps nothing
                client.run_on_scheduler(_retire, plugin.name)


def _retire(name: str, dask_scheduler: distributed.Scheduler) -> None:
    if isinstance(plugin := dask_scheduler.plugins.get(name), _JobPlugin):
        plugin.retire()


class _JobPlugin(distributed.SchedulerPlugin):
    def __init__(self, job: str, client: str) -> None:
        self.name, self.job, self.client = f"wsd-{job}", job, client

    def start(self, scheduler: distributed.Scheduler) -> None:  # type: ignore[override]
        self.scheduler = scheduler
        self._log_messages(0)

    def add_worker(self, scheduler: distributed.Scheduler, worker: str) -> None:
        self._log_messages(0)

    def remove_client(self, scheduler: distributed.Scheduler, client: str) -> None:
        """A client that was killed cannot take its plugin away."""
        if client == self.client:
            self.retire()

    def transition(self, key: Any, start: str, finish: str, *_: Any, **__: Any) -> None:
        """A task that finds no worker at all would wait for its home for ever, even a dead one."""
        if finish == "no-worker" and self.job in str(key):
            task = self.scheduler.tasks[key]
            if task.loose_restrictions:
                task.worker_restrictions = None

    def retire(self) -> None:
        self.scheduler.remove_plugin(self.name)
        if not any(isinstance(each, _JobPlugin) for each in self.scheduler.plugins.values()):
            self._log_messages(dask.config.get("distributed.admin.low-level-log-length"))

    def _log_messages(self, length: int | None) -> None:
        """For debugging, Dask keeps a thousand messages to each worker: a gigabyte of EM's."""
        for connection in self.scheduler.stream_comms.values():
            connection.recent_message_log = deque(connection.recent_message_log, maxlen=length)
