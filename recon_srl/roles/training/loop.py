"""The training loop that both reconstruction models share."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from recon_srl.common.progress import track_progress
from recon_srl.common.run_log import report_epoch
from recon_srl.roles.base import History, Monitor
from recon_srl.roles.training.adagrad import AdagradParameter
from recon_srl.roles.training.checkpoint import Checkpoint

logger = logging.getLogger(__name__)


class Batch(NamedTuple):
    """The indices of the clauses and arguments of one minibatch."""

    clauses: np.ndarray  # [clause], indices into the corpus
    arguments: np.ndarray  # [argument], indices into the corpus
    clause_indices: np.ndarray  # [argument], indices into `clauses`


class Objective(ABC):
    """The parameters and loss of an encoder and a reconstruction model on one corpus."""

    parameters: dict[str, AdagradParameter]
    argument_counts: np.ndarray  # [clause], the number of arguments
    training_clause_indices: np.ndarray  # the clauses that contribute to the loss

    @abstractmethod
    def train_batch(self, batch: Batch, rng: np.random.Generator) -> np.float32:
        """Update the parameters once, and return the loss summed over `batch`. `rng` draws any samples."""

    def run_warmup(self, batch_size: int, rng: np.random.Generator) -> None:  # noqa: B027
        """Pretrain before the first epoch, with the parameters of `run_epoch`. The default does nothing."""

    def iterate_batches(self, batch_size: int, rng: np.random.Generator) -> Iterator[Batch]:
        """Yield the training clauses in batches of at most `batch_size` clauses, shuffled by `rng`."""
        argument_offsets = self.argument_counts.cumsum() - self.argument_counts
        order = rng.permutation(self.training_clause_indices)
        for start in range(0, len(order), batch_size):
            clauses = order[start : start + batch_size]
            argument_counts = self.argument_counts[clauses]
            clause_indices = np.repeat(np.arange(len(clauses)), argument_counts)
            batch_offsets = argument_offsets[clauses] - argument_counts.cumsum() + argument_counts
            yield Batch(
                clauses, np.arange(len(clause_indices)) + batch_offsets[clause_indices], clause_indices
            )

    def run_epoch(self, batch_size: int, rng: np.random.Generator) -> float:
        """Train on batches of `batch_size` clauses shuffled by `rng`; return the mean loss per argument."""
        with _use_single_thread():
            loss = sum(self.train_batch(batch, rng) for batch in self.iterate_batches(batch_size, rng))
        return float(loss) / max(1, int(self.argument_counts[self.training_clause_indices].sum()))


def train_objective(
    objective: Objective,
    settings: Mapping[str, Any],
    arrays: Iterable[np.ndarray],
    *,
    seed: int,
    monitor: Monitor | None,
    compute_posteriors: Callable[[], Tensor],
    compute_development_posteriors: Callable[[], Tensor],
) -> History:
    """Train the parameters of `objective` in place, and pass each epoch to `report_epoch`.

    A checkpoint stores the state after each epoch. Training resumes from it, and removes it at the end.

    Args:
        objective: The parameters and their loss.
        settings: The method's settings, which include "epochs" and "batch_size".
        arrays: The training and development inputs. With `settings` and `seed`, they name the checkpoint.
        seed: The random seed.
        monitor: The development corpus to score after each epoch, if any.
        compute_posteriors: A callback that returns the training corpus's probabilities [argument, role].
        compute_development_posteriors: The same callback for the corpus of `monitor`.

    Returns:
        The loss and metrics of each epoch.
    """
    epochs, batch_size = settings["epochs"], settings["batch_size"]
    select_best_epoch = bool(monitor and monitor.select)
    checkpoint = Checkpoint([settings, seed, select_best_epoch], arrays)
    weights = {name: parameter.weights for name, parameter in objective.parameters.items()}
    best_weights = {name: tensor.clone() for name, tensor in weights.items()} if select_best_epoch else {}
    state = (
        weights
        | {f"{name}.accumulators": parameter.accumulators for name, parameter in objective.parameters.items()}
        | {f"{name}.best": tensor for name, tensor in best_weights.items()}
    )
    saved_tensors, history = checkpoint.load()
    # End times are in the checkpoint but not in `history`, which is the same in every run.
    state["end_times"] = end_times = torch.zeros(epochs, dtype=torch.float64)
    for name, tensor in saved_tensors.items():
        state[name].copy_(tensor)
    if history:
        logger.info("Resuming after epoch %d", len(history))
    else:
        objective.run_warmup(batch_size, np.random.default_rng(seed).spawn(1)[0])
    for epoch, metrics in enumerate(history):
        report_epoch(epoch + 1, metrics, wall_time=end_times[epoch].item())
    for epoch in track_progress(range(len(history), epochs), "Learning roles"):
        # Seed each epoch separately, so that a resumed run draws the same random numbers.
        loss = objective.run_epoch(batch_size, np.random.default_rng([seed, epoch]))
        history.append({"loss": loss, **compute_role_statistics(compute_posteriors())})
        if monitor:
            history[-1]["development_f1"] = monitor.score(compute_development_posteriors().argmax(1).numpy())
        end_times[epoch] = end_time = time.time()
        report_epoch(epoch + 1, history[-1], wall_time=end_time)
        if select_best_epoch and history[-1] is max(history, key=lambda metrics: metrics["development_f1"]):
            for name, tensor in best_weights.items():
                tensor.copy_(weights[name])
        checkpoint.save(state, history)
    for name, tensor in best_weights.items():
        weights[name].copy_(tensor)
    checkpoint.remove()
    return history


def compute_role_statistics(probabilities: Tensor) -> dict[str, Any]:
    """Return each role's argument count and the mean entropy of `probabilities` [argument, role]."""
    return {
        "role_usage": torch.bincount(probabilities.argmax(1), minlength=probabilities.shape[1]).tolist(),
        "entropy": float(torch.special.entr(probabilities).sum() / max(1, len(probabilities))),
    }


def sample_uniform(rng: np.random.Generator, bound: float, *shape: int) -> Tensor:
    """Return a float32 tensor of `shape`, sampled from `rng` uniformly in [-`bound`, `bound`)."""
    return torch.from_numpy((2 * rng.random(shape, dtype=np.float32) - 1) * np.float32(bound))


@contextmanager
def _use_single_thread() -> Iterator[None]:
    """Limit torch to one thread: steps are too small to parallelize, and it fixes the summation order."""
    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(thread_count)
