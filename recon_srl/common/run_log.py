"""The logger of a training run's stages and results, and the reporting of epochs to listeners."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import Any, NamedTuple

# The commands write its records to log files only, because the console has progress bars and tables.
run_logger = logging.getLogger("recon_srl.run")


class Epoch(NamedTuple):
    """A finished epoch of role training."""

    number: int  # from 1
    metrics: Mapping[str, Any]
    wall_time: float  # at its end, in seconds since 1970


_epoch_listeners: ContextVar[tuple[Callable[[Epoch], None], ...]] = ContextVar("epoch_listeners", default=())


def report_epoch(number: int, metrics: Mapping[str, Any], *, wall_time: float | None = None) -> None:
    """Write an epoch of role training to the log and the TensorBoard events of the current `Inducer.fit`.

    Args:
        number: The epoch's number, from 1.
        metrics: Numbers by name, such as {"loss": 0.5}. Each becomes the curve `roles/NAME`.
        wall_time: The `time.time()` at which the epoch ended, if that is not now.
    """
    values = ", ".join(f"{name} {value:.5g}" for name, value in metrics.items() if isinstance(value, Real))
    run_logger.info("Epoch %d: %s", number, values)
    for listener in _epoch_listeners.get():
        listener(Epoch(number, dict(metrics), time.time() if wall_time is None else wall_time))


@contextmanager
def listen_for_epochs(listener: Callable[[Epoch], None]) -> Iterator[None]:
    """Call `listener` for each epoch that this thread reports in the block."""
    with _epoch_listeners.set((*_epoch_listeners.get(), listener)):
        yield
