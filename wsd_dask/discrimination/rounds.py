"""Running fitting procedures over blocks of contexts.

A procedure is a generator. It yields a `Request`, and is sent back the sum over all blocks of what
the request computes on each. So it is written as if on one machine, and knows nothing of Dask.
"""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from wsd_dask.errors import WsdError

if TYPE_CHECKING:
    from wsd_dask.cluster import Cluster, Future

T = TypeVar("T")
Name = TypeVar("Name")

Request: TypeAlias = Callable[[Any], tuple[Any, ...]]
"""From a block to a tuple of things that add up: numbers, arrays, or lists to be joined."""

Procedure: TypeAlias = Generator[Request, tuple[Any, ...], T]


@dataclass
class Outcome(Generic[T]):
    """What a procedure returned, or why it failed."""

    value: T | None = None
    failure: str | None = None


class _Run(Generic[T]):
    """A procedure under way. ``request`` is None once it has ended."""

    def __init__(self, procedure: Procedure[T]) -> None:
        self.procedure = procedure
        self.outcome: Outcome[T] = Outcome()
        self.request: Request | None = None
        self.answer(None)

    def answer(self, total: Any) -> None:
        self.request = None
        try:
            self.request = self.procedure.send(total)
        except StopIteration as stop:
            self.outcome.value = stop.value
        except WsdError as error:
            self.outcome.failure = str(error)


def run_here(procedure: Procedure[T], blocks: Sequence[Any]) -> Outcome[T]:
    """Run a procedure to its end, on blocks that are all in this process."""
    run = _Run(procedure)
    while run.request is not None:
        run.answer(_total([_respond(0, blocks, run.request)]))
    return run.outcome


def run_in_rounds(
    cluster: "Cluster", jobs: Mapping[Name, tuple[Procedure[T], Sequence["Future"]]]
) -> dict[Name, Outcome[T]]:
    """Run procedures on blocks that stay on the workers, a map-reduce round for each request.

    The procedures take turns, so that the workers are busy with the others while one is answered.
    """
    runs = {key: _Run(procedure) for key, (procedure, _) in jobs.items()}
    waiting: deque[tuple[Name, list[Future]]] = deque()

    def ask(key: Name) -> None:
        if request := runs[key].request:
            waiting.append((key, cluster.visit(_respond, _merge, jobs[key][1], request)))

    for key in runs:
        ask(key)
    while waiting:
        key, parts = waiting.popleft()
        runs[key].answer(_total(cluster.gather(parts)))
        ask(key)
    return {key: run.outcome for key, run in runs.items()}


class _Subtotal(NamedTuple):
    first: int
    blocks: int
    sums: tuple[Any, ...]


def _respond(first: int, blocks: Sequence[Any], request: Request) -> list[_Subtotal]:
    return _merge([_Subtotal(n, 1, request(block))] for n, block in enumerate(blocks, first))


def _merge(runs: Iterable[list[_Subtotal]]) -> list[_Subtotal]:
    """Add only siblings in a binary tree over the blocks' numbers.

    However the blocks are shared out among workers, the sums are then rounded in the same way.
    """
    merged: list[_Subtotal] = []
    for right in chain.from_iterable(runs):
        while merged and merged[-1].blocks == right.blocks and right.first // right.blocks % 2:
            left = merged.pop()
            right = _Subtotal(left.first, 2 * left.blocks, add_up([left.sums, right.sums]))
        merged.append(right)
    return merged


def _total(runs: list[list[_Subtotal]]) -> tuple[Any, ...]:
    return add_up([subtotal.sums for subtotal in _merge(runs)])


def add_up(parts: list[tuple[Any, ...]]) -> tuple[Any, ...]:
    return tuple(reduce(add, column) for column in zip(*parts, strict=True))


def timed(procedure: Procedure[T], warm_up: Callable[[], object]) -> Procedure[tuple[T, float]]:
    """Also return a procedure's CPU seconds, without what ``warm_up`` does in each process."""
    warm_up()
    seconds, total = 0.0, None
    while True:
        started = time.thread_time()
        try:
            request = procedure.send(total)  # type: ignore[arg-type]
        except StopIteration as stop:
            return stop.value, seconds + time.thread_time() - started
        seconds += time.thread_time() - started
        *total, spent = yield partial(_time, request, warm_up)
        seconds += spent


def _time(request: Request, warm_up: Callable[[], object], block: Any) -> tuple[Any, ...]:
    warm_up()
    started = time.thread_time()
    return *request(block), time.thread_time() - started
