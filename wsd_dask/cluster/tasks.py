"""Named stages of mapped and reduced tasks."""

import errno
import socket
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from functools import cached_property
from itertools import count, cycle, groupby, islice
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import dask
import distributed
from dask.delayed import Delayed
from dask.system import CPU_COUNT
from dask.task_spec import List
from distributed import Future

from wsd_dask import __version__
from wsd_dask.cluster import access
from wsd_dask.cluster.progress import StageProgress
from wsd_dask.cluster.tuning import task_settings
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
        self.job = uuid.uuid4().hex[:16]  # stands in the keys of our tasks
        self.timings = timings
        self.team: list[str] | None = None  # the workers to use, if not all
        self._stage, self._group, self._serial = "", self._new_group(), count()
        self._homes = WeakKeyDictionary[Future, str | None]()
        self._progress: StageProgress | None = None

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
        progress, outer = StageProgress(name, self.workers), (self._progress, self._stage)
        self._progress, self._stage, self._group = progress, name, self._new_group()
        started = time.perf_counter()
        try:
            with progress, distributed.span(name):
                yield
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
            (self._progress, self._stage), self._group = outer, self._new_group()
            self.timings[name] = self.timings.get(name, 0.0) + time.perf_counter() - started

    def expect(self, tasks: int) -> None:
        """Tell the stage of tasks that will be submitted bit by bit, for its estimate of time."""
        if self._progress:
            self._progress.expect(tasks)

    def map(self, function: Callable[..., Any], items: Iterable[Any], *shared: Any) -> list[Future]:
        """Start ``function(item, *shared)`` for each item, in order, as workers come free."""
        if not (hidden := [_Opaque(item) for item in items]):
            return []
        label, group = self._label(function), self._new_group()
        futures = self.client.map(
            _Call(function, label),
            hidden,
            *([_argument(value)] * len(hidden) for value in shared),
            key=[(f"{label}-{group}", number) for number in range(len(hidden))],
            workers=self.team,
        )
        self._watch(futures)
        return futures

    def compute(self, collection: Any) -> list[Future]:
        """Start a Dask collection, or a list of delayed values.

        Returns a future for each partition of a bag or frame, or each block of an array, by rows.
        """
        if isinstance(collection, Delayed):
            parts = [collection]
        elif dask.is_dask_collection(collection):
            nested = collection.to_delayed()
            parts = list(getattr(nested, "flat", nested))
        else:
            parts = list(collection)
        futures = self.client.compute(parts, workers=self.team)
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
        if not priority:  # those that jump the queue are brief, and would spoil the estimate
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
        if isinstance(items, Sized):
            self.expect(len(items))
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

    def _new_group(self) -> str:
        return self.job + uuid.uuid4().hex[:16]

    def _watch(self, futures: Sequence[Future]) -> None:
        if progress := self._progress:
            progress.submitted(len(futures))
            for future in futures:
                future.add_done_callback(lambda _: progress.task_done())

    def _label(self, function: Callable[..., Any]) -> str:
        """A task's name on the dashboard, which would cut it off at a hyphen."""
        name = getattr(function, "func", function).__name__  # a partial has none of its own
        parts = dict.fromkeys([self._stage, name.strip("_").replace("_", " ")])
        return ": ".join(filter(None, parts)).replace("-", " ")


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
        with task_settings():
            return self.function(*(a.value if isinstance(a, _Opaque) else a for a in arguments))
