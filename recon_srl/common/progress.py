"""Progress bars on standard error, shown only in a terminal or notebook, and one at a time."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TaskProgressColumn
from rich.text import Text

stderr_console = Console(stderr=True)

_BURST_SECONDS = 1.0
_bar_lock = threading.Lock()  # held while a bar is shown


class _TimeColumn(ProgressColumn):
    """Shows the elapsed and remaining time of one task.

    Work completes in bursts, and the first also includes loading a model. So the rate is the mean since the
    end of the first burst.
    """

    def __init__(self) -> None:
        super().__init__()
        self._first_update_seconds: float | None = None
        self._baseline = self._latest = 0.0, 0  # elapsed seconds and completed steps

    def record_update(self, elapsed_seconds: float, completed: int) -> None:
        """Record that `completed` steps were done after `elapsed_seconds`."""
        if self._first_update_seconds is None:
            self._first_update_seconds = elapsed_seconds
        self._latest = elapsed_seconds, completed
        if elapsed_seconds < self._first_update_seconds + _BURST_SECONDS:
            self._baseline = self._latest

    def render(self, task: Task) -> Text:
        elapsed_seconds = task.elapsed or 0.0
        text = f"{timedelta(seconds=round(elapsed_seconds))} elapsed"
        (baseline_seconds, baseline_steps), (latest_seconds, latest_steps) = self._baseline, self._latest
        if task.total and latest_steps > baseline_steps:
            seconds_per_step = (latest_seconds - baseline_seconds) / (latest_steps - baseline_steps)
            end_seconds = latest_seconds + (task.total - latest_steps) * seconds_per_step
            text += f", {timedelta(seconds=round(max(0.0, end_seconds - elapsed_seconds)))} left"
        return Text(text, style="progress.remaining")


@contextmanager
def open_progress_bar(description: str, total: int | None) -> Iterator[Callable[[int], None] | None]:
    """Show a bar of `total` steps titled `description`, and yield a function that sets the completed steps.

    It yields None and shows nothing if standard error is not interactive, or if another bar is shown.
    """
    if not (stderr_console.is_terminal or stderr_console.is_jupyter) or not _bar_lock.acquire(blocking=False):
        yield None
        return
    time_column = _TimeColumn()
    columns = "{task.description}", BarColumn(), TaskProgressColumn(), time_column
    try:
        with Progress(*columns, console=stderr_console, transient=True, refresh_per_second=4) as progress:
            task_id = progress.add_task(description, total=total)
            (task,) = progress.tasks

            def set_completed(completed: int) -> None:
                time_column.record_update(task.elapsed or 0.0, completed)
                progress.update(task_id, completed=completed)

            yield set_completed
    finally:
        _bar_lock.release()


def track_progress[T](items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, with a bar titled `description`. `total` defaults to their length, if they have one."""
    with open_progress_bar(description, get_length(items) if total is None else total) as set_completed:
        for completed, item in enumerate(items, 1):
            yield item
            if set_completed:
                set_completed(completed)


def get_length(items: object) -> int | None:
    """Return the length of the collection `items`, or None if it has none."""
    return len(items) if isinstance(items, Sized) else None
