"""A `map` over worker processes on this machine. Unlike `multiprocessing`, it never imports `__main__`."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress

from recon_srl.common.errors import ReconError

_WORKER_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_PARENT_POLL_INTERVAL_SECONDS = 1.0


def count_usable_cores() -> int:
    """Return the cores within the CPU affinity, the CPU quota and OMP_NUM_THREADS; 1 in a Dask worker."""
    from joblib import cpu_count

    if multiprocessing.current_process().daemon or _is_dask_worker():
        return 1
    thread_limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cpu_count(), max(1, int(thread_limit))) if thread_limit.isdecimal() else cpu_count()


def map_on_processes[T, R](function: Callable[[T], R], items: Iterable[T], process_count: int) -> Iterator[R]:
    """Yield `function(item)` for each of `items`, in order, computed by `process_count` new processes.

    At most two items for each process are read ahead. The processes end when the iterator is closed.

    Raises:
        ReconError: A worker process died.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(
        process_count, initializer=_initialize_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            with _block_interrupts():
                pending.append(executor.submit(function, item))
            if len(pending) >= 2 * process_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise ReconError(
            f"one of {process_count} worker processes died, possibly for lack of memory. "
            "Set OMP_NUM_THREADS to start fewer"
        ) from None
    finally:
        executor.shutdown(kill_workers=True)


def _is_dask_worker() -> bool:
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):
            return distributed.get_worker() is not None
    return False


@contextmanager
def _block_interrupts() -> Iterator[None]:
    """Defer SIGINT. New processes inherit the mask, so Ctrl-C during their start-up prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(parent_id: int) -> None:
    """Leave Ctrl-C to the parent process, and exit if that process is killed."""

    def exit_with_parent() -> None:
        while os.getppid() == parent_id:
            time.sleep(_PARENT_POLL_INTERVAL_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # where the parent id never changes
        threading.Thread(target=exit_with_parent, daemon=True).start()
