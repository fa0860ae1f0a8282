"""Named stages of mapped and reduced tasks."""

import errno
import socket
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import count, cycle, groupby, islice
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import dask.bag
import distributed
from dask.system import CPU_COUNT
from dask.task_spec import List, Task
from distributed import Future
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from wsd_dask import __version__
from wsd_dask.cluster import access
from wsd_dask.cluster.allocator import keep_scratch_memory
from wsd_dask.console import stderr
from wsd_dask.errors import WsdError

T = TypeVar("T")

# A task's blocks cannot be spilled while it runs, so a small worker takes fewer at a time.
BLOCKS_PER_VISIT, MEMORY_PER_BLOCK = 8, 1_000_000_000
_FEW_TASKS = 4
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Cluster:
    """A connection to a cluster. A `Future` among a task's arguments arrives as its value."""

    def __init__(self, client: distributed.Client, timings: dict[str, float]) -> None:
        self.client = client
        client.register_plugin(_ForgetLostHomes())
        self.timings = timings
        self.team: list[str] | None = None  # the workers to use, if not all
        self._stage, self._group, self._serial = "", uuid.uuid4().hex, count()
        self._homes = WeakKeyDictionary[Future, str | None]()
        self._watch: Callable[[Sequence[Future]], None] = lambda futures: None

    @property
    def workers(self) -> int:
        """How many tasks can run at once."""
        return max(1, sum(self.client.nthreads(self.team).values()))

    @property
    def addresses(self) -> list[str]:
        return sorted(self.client.nthreads(self.team))

    @property
    def cores(self) -> int:
        """On all the workers' machines together."""
        return sum(dict(self.client.run(_machine, workers=self.team).values()).values())

    def require_visible(self, urls: Sequence[str]) -> None:
        """Raise unless every worker can read these files."""
        access.require_visible(self.client, urls)

    def require_shared(self, folder: str) -> None:
        """Raise unless every worker sees what this process writes into the folder."""
        access.require_shared(self.client, folder)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Name the work inside: a dashboard span, a progress bar and an entry in `timings`."""
        columns = TextColumn(f"{name:<24}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        # In a notebook each bar would be a widget, which needs a package of its own.
        progress = Progress(
            *columns, console=stderr, redirect_stdout=False, disable=stderr.is_jupyter
        )
        bar, total = progress.add_task(name, total=None), 0

        def watch(futures: Sequence[Future]) -> None:
            nonlocal total
            total += len(futures)
            progress.update(bar, total=total)
            for future in futures:
                future.add_done_callback(lambda _: progress.advance(bar))

        outer = self._watch, self._stage
        self._watch, self._stage, self._group = watch, name, uuid.uuid4().hex
        started = time.perf_counter()
        try:
            with progress, distributed.span(name):
                yield
                progress.update(bar, total=total or 1, completed=total or 1)
        except distributed.KilledWorker as error:
            raise WsdError(
                f"Workers kept dying in the stage '{name}', most likely for lack of memory. Give "
                "each more (--memory-limit, or fewer --workers) and run the command again."
            ) from error
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            raise WsdError(
                f"There is no room for the output of the stage '{name}' ({error.strerror}). Free "
                "some space and run the command again: what was finished is kept."
            ) from error
        finally:
            (self._watch, self._stage), self._group = outer, uuid.uuid4().hex
            self.timings[name] = self.timings.get(name, 0.0) + time.perf_counter() - started

    def map(self, function: Callable[..., Any], items: Iterable[Any], *shared: Any) -> list[Future]:
        """Start ``function(item, *shared)`` for each item, as a bag with one item a partition."""
        label, arguments = self._label(function), [_argument(value) for value in shared]
        call, name = _Call(function, label), f"{label}-{uuid.uuid4().hex}"
        # Items inside their tasks make those roots, which the scheduler hands to whichever worker
        # is free. With `from_sequence`, each would be bound to the worker that got its item.
        graph: dict[Any, Task] = {
            (name, number): Task((name, number), call, _Opaque(item), *arguments)
            for number, item in enumerate(items)
        }
        if not graph:
            return []
        # Left to itself, Dask starts them in reverse alphabetical order of their numbers.
        with dask.annotate(priority=lambda key: -key[1] / len(graph)):
            parts = dask.bag.Bag(graph, name, len(graph)).to_delayed(optimize_graph=False)
        futures = self.client.compute(parts, optimize_graph=False, workers=self.team)
        self._watch(futures)
        return futures

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        home: str | None = None,
        priority: int = 0,
    ) -> Future:
        """Start one task. Futures may also stand in a list among the arguments."""
        label = self._label(function)
        future = self.client.submit(
            _Call(function, label),
            *map(_argument, arguments),
            # The scheduler never forgets a group, so a function's tasks in a stage form just one.
            key=(f"{label}-{self._group}", next(self._serial)),
            workers=home or self.team,
            allow_other_workers=home is not None and self.team is None,
            priority=priority,
        )
        self._watch([future])
        return future

    def share(self, value: Any) -> Future:
        """Put a large value on the cluster once. Unlike scattered data, it outlives any worker."""
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            return self.submit(_shared, value)

    def spread(
        self, function: Callable[..., Any], groups: Iterable[Sequence[Any]], *shared: Any
    ) -> list[list[Future]]:
        """Like `map` on each group, for results that later tasks come to.

        A group is divided into even runs, which are dealt out to the workers in turn.
        """
        addresses: Sequence[str | None] = self.addresses or [None]
        turns, dealt = cycle(addresses), []
        for items in groups:
            homes = list(islice(turns, min(len(items), len(addresses))))
            futures = []
            for number, item in enumerate(items):
                home = homes[number * len(homes) // len(items)]
                futures.append(self.submit(function, item, *shared, home=home))
                self._homes[futures[-1]] = home
            dealt.append(futures)
        return dealt

    def visit(
        self,
        function: Callable[..., Any],
        combine: Callable[[list[Any]], Any],
        blocks: Sequence[Future],
        value: Any,
    ) -> list[Future]:
        """Run ``function(first_number, run, value)`` on runs of blocks, where `spread` put them.

        Returns a few results, in order, to be combined. Each hop between tasks costs milliseconds,
        so only for many tasks is the value sent once and the results reduced on the workers.
        """
        visits = []
        for home, run in groupby(range(len(blocks)), lambda n: self._homes.get(blocks[n])):
            numbers = list(run)
            for start in range(0, len(numbers), self._visit_length):
                visits.append((home, numbers[start : start + self._visit_length]))
        if is_wide := len(visits) > _FEW_TASKS:
            value = self.submit(_shared, value, home=visits[0][0], priority=1)
        parts = [
            self.submit(function, numbers[0], [blocks[n] for n in numbers], value, home=home)
            for home, numbers in visits
        ]
        return [self.reduce(combine, parts)] if is_wide else parts

    def reduce(
        self, combine: Callable[[list[Any]], Any], parts: Sequence[Future], *, fan_in: int = 8
    ) -> Future:
        """Combine results in a tree, whose shape does not depend on the number of workers."""
        while len(parts) > 1:
            groups = (list(parts[i : i + fan_in]) for i in range(0, len(parts), fan_in))
            # Ahead of the tasks that make more parts, which would otherwise pile up.
            parts = [self.submit(combine, g, priority=1) if g[1:] else g[0] for g in groups]
        return parts[0]

    def gather(self, futures: Any) -> Any:
        """Wait for a future, or for a list or dict of them, and fetch the values."""
        return self.client.gather(futures)

    def stream(self, function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
        """The results of `map` in order, with only a few in memory at a time."""
        return self.in_order(self.submit(function, item, *shared) for item in items)

    def in_order(self, futures: Iterable[Future]) -> Iterator[Any]:
        """The values of futures that are taken from a lazy iterable only a little ahead."""
        ahead, running = 2 * self.workers, []
        for future in futures:
            running.append(future)
            if len(running) > ahead:
                yield running.pop(0).result()
        while running:
            yield running.pop(0).result()

    @cached_property
    def _visit_length(self) -> int:
        workers = self.client.scheduler_info(n_workers=-1)["workers"].values()
        fitting = [w["memory_limit"] // MEMORY_PER_BLOCK for w in workers if w["memory_limit"]]
        return max(1, min([BLOCKS_PER_VISIT, *fitting]))

    def _label(self, function: Callable[..., Any]) -> str:
        """A task's name on the dashboard, which would cut it off at a hyphen."""
        name = getattr(function, "func", function).__name__  # a partial has none of its own
        parts = dict.fromkeys([self._stage, name.strip("_").replace("_", " ")])
        return ": ".join(filter(None, parts)).replace("-", " ")


class _ForgetLostHomes(distributed.SchedulerPlugin):
    """A task that finds no worker at all would wait for its home for ever, even a dead one."""

    name, idempotent = "wsd-forget-lost-homes", True

    def start(self, scheduler: distributed.Scheduler) -> None:  # type: ignore[override]
        self.tasks = scheduler.tasks

    def transition(self, key: Any, start: str, finish: str, *_: Any, **__: Any) -> None:
        if finish == "no-worker" and self.tasks[key].loose_restrictions:
            self.tasks[key].worker_restrictions = None


def _machine() -> tuple[str, int]:
    return socket.gethostname(), CPU_COUNT


def _shared(value: T) -> T:
    return value


class _Opaque:
    """Hides a value from Dask, which would otherwise hash it and search it for tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __dask_tokenize__(self) -> str:
        # Tasks write files, so one run's results may never stand in for another's.
        return self.__dict__.setdefault("token", uuid.uuid4().hex)


def _argument(value: Any) -> Any:
    if isinstance(value, list) and any(isinstance(item, Future) for item in value):
        return List(*value)
    return value if isinstance(value, Future) else _Opaque(value)


class _Call:
    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self.function, self.version = function, __version__
        self.__name__ = name

    def __call__(self, *arguments: Any) -> Any:
        if self.version != __version__:
            raise WsdError(
                f"A worker that joined late has wsd-dask {__version__}, not {self.version}. Stop "
                "it, and run the command again."
            )
        keep_scratch_memory()
        return self.function(*(a.value if isinstance(a, _Opaque) else a for a in arguments))
