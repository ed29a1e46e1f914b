"""Linear layers in 8-bit integers, for x86 CPUs that have no bfloat16."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from recon_srl.embedding.hardware import multiply_int8, pack_int8_weights

# AVX2 adds two products in 16 bits, so weights of more than 7 bits could overflow.
_WEIGHT_LEVELS, _INPUT_LEVELS = 63, 255
_OUTLIER_FEATURE_COUNT = 14
_EPSILON = 1e-12
_ATTENTION_NAME = "recon_srl_exact"


@torch.inference_mode()
def quantise_model(model: PreTrainedModel, sample: Mapping[str, Tensor]) -> None:
    """Replace the linear layers of `model` in place, finding their outlier features by a pass on `sample`."""
    names = {module: name for name, module in model.named_modules() if type(module) is nn.Linear}

    def replace_linear(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        model.set_submodule(names[linear], Int8Linear(linear, inputs[0]))

    hooks = [linear.register_forward_pre_hook(replace_linear) for linear in names]
    model(**sample)
    for hook in hooks:
        hook.remove()
    model.set_attn_implementation(_ATTENTION_NAME)


def _compute_float64_attention(module: nn.Module, *inputs: Tensor, **options: Any) -> tuple[Tensor, None]:
    """Attend in float64: padding perturbs float32 attention, and 8-bit rounding would amplify the error."""
    query, key, value, mask = inputs
    output, _ = sdpa_attention_forward(module, query.double(), key.double(), value.double(), mask, **options)
    return output.float(), None


AttentionInterface.register(_ATTENTION_NAME, _compute_float64_attention)
AttentionMaskInterface.register(_ATTENTION_NAME, sdpa_mask)


class Int8Linear(nn.Module):
    """An int8 version of `linear`, whose outlier features in the inputs `sample` stay in floating point.

    Outliers would otherwise consume the quantisation range. Each token has a separate scale, so its vector
    does not depend on the rest of the batch. PyTorch's dynamic quantisation does neither, and severely
    degrades BERT's upper layers.
    """

    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        weight = linear.weight.detach()  # [output, input]
        self.outlier_indices = (
            sample.flatten(0, -2).square().sum(0).argsort(stable=True)[-_OUTLIER_FEATURE_COUNT:]
        )
        self.inlier_mask = torch.ones(linear.in_features).index_fill_(0, self.outlier_indices, 0)
        self.scales = (weight * self.inlier_mask).abs_().amax(1).clamp_(min=_EPSILON) / _WEIGHT_LEVELS
        levels = (weight * self.inlier_mask).div_(self.scales[:, None]).round_()
        self.packed_weights = pack_int8_weights(levels.char())
        bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()
        self.float_weights = torch.vstack([weight.T[self.outlier_indices], levels.sum(1) * self.scales, bias])

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the layer's output [..., output] for `inputs` [..., input]."""
        rows = inputs.flatten(0, -2)
        inliers = rows * self.inlier_mask  # approximately minimum + step * levels
        minimum = inliers.amin(1, keepdim=True)
        step = (inliers.amax(1, keepdim=True) - minimum).clamp_(min=_EPSILON) / _INPUT_LEVELS
        levels = inliers.sub_(minimum - step / 2).div_(step).byte()
        products = multiply_int8(levels, self.packed_weights, self.scales)
        float_inputs = torch.hstack([rows[:, self.outlier_indices], minimum, torch.ones_like(minimum)])
        return products.mul_(step).addmm_(float_inputs, self.float_weights).unflatten(0, inputs.shape[:-1])
