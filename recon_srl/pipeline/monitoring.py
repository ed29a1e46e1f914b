"""Recording of epochs, and scoring of a development corpus. A method receives the score, never the labels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from recon_srl.common.errors import SettingError
from recon_srl.common.files import PathLike
from recon_srl.common.run_log import Epoch, listen_for_epochs
from recon_srl.corpus import AnnotatedSentence
from recon_srl.embedding.base import Vectors
from recon_srl.evaluation import compute_purity, has_gold_labels
from recon_srl.pipeline.training_config import remove_absolute_paths
from recon_srl.roles.base import Monitor
from recon_srl.syntax import Clause, Syntax


@contextmanager
def record_epochs(log_directory: PathLike | None, settings: Mapping[str, Any]) -> Iterator[list[Epoch]]:
    """Yield a list that receives each epoch reported in the block.

    If `log_directory` is given, `settings` and each epoch are written there at once, as TensorBoard events.
    """
    epochs: list[Epoch] = []
    with ExitStack() as stack:
        if log_directory is not None:
            from recon_srl.pipeline.tensorboard import open_live_events

            live_events = open_live_events(Path(log_directory).expanduser(), remove_absolute_paths(settings))
            stack.enter_context(listen_for_epochs(stack.enter_context(live_events)))
        with listen_for_epochs(epochs.append):
            yield epochs


def make_monitor(
    development: Sequence[AnnotatedSentence],
    syntax: Syntax,
    embed: Callable[[Sequence[Clause]], Vectors],
    *,
    select_epoch: bool,
) -> Monitor | None:
    """Return a monitor that computes the per-verb F1 on `development`, or None if that is empty.

    Args:
        development: The gold corpus to score.
        syntax: The analyser that converts its sentences to clauses.
        embed: A function that returns the embeddings of clauses.
        select_epoch: Whether training keeps the epoch with the best score.

    Raises:
        SettingError: If `development` is given or `select_epoch` is set, and there are no gold labels.
    """
    if not has_gold_labels(development):
        if select_epoch or development:
            raise SettingError(
                "scoring or selecting epochs needs a development corpus with gold roles: "
                "set dev to an annotated file or split"
            )
        return None
    clauses: list[Clause] = []
    gold_pairs: list[tuple[str, str | None]] = []
    for sentence, labels in development:
        for clause in syntax.analyse_sentence(sentence):
            if reference := labels.get(clause.predicate):
                clauses.append(clause)
                gold_pairs += [
                    (clause.lemma, reference.roles.get(argument.id)) for argument in clause.arguments
                ]
    scored_indices = [index for index, (_, role) in enumerate(gold_pairs) if role is not None]

    def compute_f1(role_indices: np.ndarray) -> float:
        predicted_roles = role_indices.tolist()
        return compute_purity(
            [gold_pairs[index] for index in scored_indices],
            [(gold_pairs[index][0], predicted_roles[index]) for index in scored_indices],
        ).f1

    return Monitor(clauses, embed(clauses), compute_f1, select_epoch)
