"""A `map` over shards that runs in this process or on a Dask cluster."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager, suppress
from typing import Any

from recon_srl.common.errors import MissingExtraError, ReconError

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # ordered and lazy, as `map` is

WORKER_TIMEOUT_SECONDS = 600.0  # long enough for a batch system to start or replace workers
_POLL_INTERVAL_SECONDS = 2.0

logger = logging.getLogger(__name__)


@contextmanager
def open_mapper(scheduler: str | None) -> Iterator[Mapper]:
    """Yield a `map` function that runs on the Dask cluster at `scheduler`, or the built-in if it is None."""
    if scheduler is None:
        yield map
        return
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtraError("Running on a scheduler", "dask[distributed]") from None
    try:
        client = Client(scheduler, set_as_default=False, timeout=15)
    except OSError, ValueError:
        raise ReconError(f"cannot connect to a Dask scheduler at {scheduler}") from None

    def map_on_cluster(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        # Dask reruns the tasks of a lost worker. Limiting the pending tasks bounds memory use.
        max_pending = 0
        pending: deque[Any] = deque()
        for item in items:
            pending.append(client.submit(_ShardTask(function, item), pure=False))
            if len(pending) > max_pending:
                max_pending = 2 * _wait_for_workers(client, scheduler)  # the worker count can change
            while len(pending) > max_pending:
                yield _wait_for_result(client, scheduler, pending.popleft())
        while pending:
            yield _wait_for_result(client, scheduler, pending.popleft())

    with client:
        yield map_on_cluster


def _wait_for_workers(client: Any, scheduler: str) -> int:
    """Return the number of worker threads, waiting up to `WORKER_TIMEOUT_SECONDS` while there are none."""
    if thread_count := _count_worker_threads(client, scheduler):
        return thread_count
    logger.warning(
        "The Dask scheduler at %s has no workers. Waiting up to %g s for one: run `dask worker %s`",
        scheduler,
        WORKER_TIMEOUT_SECONDS,
        scheduler,
    )
    deadline = time.monotonic() + WORKER_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        time.sleep(_POLL_INTERVAL_SECONDS)
        if thread_count := _count_worker_threads(client, scheduler):
            return thread_count
    raise ReconError(
        f"the Dask scheduler at {scheduler} had no workers for {WORKER_TIMEOUT_SECONDS:g} s. "
        f"Run `dask worker {scheduler}`, or omit the scheduler setting"
    )


def _count_worker_threads(client: Any, scheduler: str) -> int:
    if client.status == "running":
        with suppress(OSError):
            return sum(client.nthreads().values())
    raise ReconError(f"lost the connection to the Dask scheduler at {scheduler}")


def _wait_for_result(client: Any, scheduler: str, future: Any) -> Any:
    """Return the result of `future`. Only time without workers is limited, not a shard's run time."""
    from distributed import KilledWorker

    # Not `future.result(timeout)`, which would abort and restart any transfer longer than the poll interval.
    gather_future = asyncio.run_coroutine_threadsafe(
        client.gather(future, asynchronous=True), client.loop.asyncio_loop
    )
    try:
        while wait([gather_future], timeout=_POLL_INTERVAL_SECONDS).not_done:
            _wait_for_workers(client, scheduler)
        return gather_future.result()
    except KilledWorker:
        raise ReconError("Dask workers repeatedly died on one shard: check their logs and memory") from None
    except CancelledError as error:
        raise ReconError(f"the Dask scheduler at {scheduler} cancelled a shard: {error}") from None
    finally:
        gather_future.cancel()


class _ShardTask:
    """An opaque callable, which stops Dask from traversing `shard` in search of nested tasks."""

    def __init__(self, function: Callable[[Any], Any], shard: Any) -> None:
        self.function, self.shard = function, shard

    def __call__(self) -> Any:
        return self.function(self.shard)
