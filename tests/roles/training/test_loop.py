import numpy as np
import pytest

from recon_srl.roles import GuidedRoles, PaperRoles
from recon_srl.roles.training.loop import Objective


@pytest.mark.parametrize("finished_epochs", [1, 2])
@pytest.mark.parametrize(
    ("method_class", "warmup_epochs"), [(GuidedRoles, 0), (PaperRoles, PaperRoles.warmup_epochs)]
)
def test_fit_resumes_from_checkpoint_with_identical_state(
    demo_clauses, empty_cache, monkeypatch, method_class, warmup_epochs, finished_epochs
):
    rng, argument_count = np.random.default_rng(0), sum(len(clause.arguments) for clause in demo_clauses)
    vectors = {
        spec: rng.normal(size=(len(demo_clauses) if spec.target == "predicate" else argument_count, 16))
        for spec in method_class().get_embedding_specs()
    }
    expected = method_class(epochs=3).fit(demo_clauses, vectors).get_state()
    run_epoch, calls = Objective.run_epoch, []

    def interrupt_once(*arguments):
        calls.append(1)
        if len(calls) == warmup_epochs + finished_epochs + 1:
            raise KeyboardInterrupt
        return run_epoch(*arguments)

    # Save after every epoch.
    monkeypatch.setattr("recon_srl.roles.training.checkpoint._MAX_CHECKPOINT_TIME_FRACTION", np.inf)
    monkeypatch.setattr(Objective, "run_epoch", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        method_class(epochs=3).fit(demo_clauses, vectors)
    np.testing.assert_equal(method_class(epochs=3).fit(demo_clauses, vectors).get_state(), expected)
    assert len(calls) == warmup_epochs + 4
    assert not list(empty_cache.rglob("*.safetensors"))
