import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.roles.training.adagrad import AdagradParameter


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=8), max_size=4))
def test_adagrad_parameter_matches_torch_adagrad(steps):
    initial_weights = torch.linspace(0.1, 2, 12).view(6, 2)
    parameter, expected_weights = (
        AdagradParameter(initial_weights.clone(), 0.03),
        initial_weights.clone().requires_grad_(),
    )
    optimizer = torch.optim.Adagrad([expected_weights], lr=0.03)
    for ids in steps:
        rows, inverse_indices = parameter.gather_rows(np.array(ids))
        rows[inverse_indices].pow(3).sum().backward()
        parameter.apply_gradients()
        optimizer.zero_grad()
        expected_weights[ids].pow(3).sum().backward()
        optimizer.step()
    assert parameter.weights.numpy() == pytest.approx(expected_weights.detach().numpy(), abs=1e-5)
