"""How far a stage is, and how long it will take."""

import threading
from time import monotonic
from typing import Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from wsd_dask.console import announce, stderr

# In seconds. A stage that submits its tasks as it goes always seems to be nearly done, so a short
# estimate is not shown.
SHORTEST_ESTIMATE, WORTH_A_LINE, BETWEEN_LINES = 10, 30, 300


class StageProgress:
    """A bar on a terminal. In a log or a notebook, a line now and then if the wait is long."""

    def __init__(self, name: str, workers: int) -> None:
        self._name, self._workers, self._lock = name, workers, threading.Lock()
        self._started_at, self._next_line_at = monotonic(), 0.0
        self._submitted = self._expected = self._done = 0
        self._is_over = False
        self._bar = Progress(
            TextColumn(f"{name:<24}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[left]}"),
            console=stderr,
            redirect_stdout=False,
            disable=stderr.is_jupyter,  # there it would be a widget, which needs a package
        )
        self._row = self._bar.add_task(name, total=None, left="")

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        with self._lock:
            self._is_over = True
        if kind is None:
            total = self._submitted or 1
            self._bar.update(self._row, total=total, completed=total, left="")
        self._bar.stop()

    def expect(self, tasks: int) -> None:
        self._expected = self._submitted + tasks

    def submitted(self, tasks: int) -> None:
        self._submitted += tasks
        self._bar.update(self._row, total=self._total)

    def task_done(self) -> None:
        with self._lock:
            if self._is_over:
                return
            self._done += 1
            self._bar.advance(self._row)
            # Tasks end in waves, and the pace shows only at the end of one.
            if self._done % self._workers == 0:
                self._estimate()

    @property
    def _total(self) -> int:
        return max(self._submitted, self._expected)

    def _estimate(self) -> None:
        now = monotonic()
        seconds = (now - self._started_at) * (self._total - self._done) / self._done
        left = f"about {_duration(seconds)} left" if seconds >= SHORTEST_ESTIMATE else ""
        self._bar.update(self._row, left=left)
        has_bar = stderr.is_interactive and not stderr.is_jupyter
        is_settled = now - self._started_at >= SHORTEST_ESTIMATE
        if not has_bar and is_settled and seconds >= WORTH_A_LINE and now >= self._next_line_at:
            self._next_line_at = now + BETWEEN_LINES
            announce(f"{self._name}: {self._done:,} of {self._total:,} tasks done, {left}.")


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"
