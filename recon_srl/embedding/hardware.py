"""Device and precision selection. An empty CUDA_VISIBLE_DEVICES selects the CPU.

Every call to a private PyTorch function is in this module, behind a check that it works.
"""

import torch
from torch import Tensor

_PRIVATE_API_ERRORS = (AttributeError, RuntimeError, TypeError, ValueError)


def get_device() -> str:
    """Return "cuda" if a GPU is visible, else "cpu"."""
    return "cuda" if torch.cuda.is_available() else "cpu"


def get_fastest_precision() -> str:
    """Return the fastest precision that this hardware runs natively."""
    return next(filter(is_native_precision, ("bfloat16", "int8", "float32")))


def is_native_precision(precision: str) -> bool:
    """Return True if this hardware has instructions for `precision`. Emulation is slower than float32."""
    if precision != "bfloat16":
        return precision == "float32" or has_int8()
    if get_device() == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    try:
        return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    except _PRIVATE_API_ERRORS:
        return False


def has_int8() -> bool:
    """Return True on an x86 CPU where PyTorch's int8 operators compute a test product correctly."""
    if not (
        get_device() == "cpu"
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    ):
        return False
    inputs, weights = torch.arange(224, 256).view(2, 16), torch.arange(-24, 24).view(3, 16)
    scales = torch.tensor([0.5, 1.0, 2.0])
    try:
        products = multiply_int8(inputs.byte(), pack_int8_weights(weights.char()), scales)
        return torch.allclose(products, (inputs @ weights.T) * scales)
    except _PRIVATE_API_ERRORS:
        return False


def pack_int8_weights(weights: Tensor) -> Tensor:
    """Return int8 `weights` [output, input] in the layout that `multiply_int8` takes."""
    return torch.ops.onednn.qlinear_prepack(weights, None)


def multiply_int8(inputs: Tensor, packed_weights: Tensor, scales: Tensor) -> Tensor:
    """Return uint8 `inputs` [row, input] times `packed_weights`, times `scales` [output], in float32."""
    zero_points = torch.zeros(len(scales), dtype=torch.int64)
    return torch.ops.onednn.qlinear_pointwise(
        inputs, 1.0, 0, packed_weights, scales, zero_points, None, 1.0, 0, torch.float32, "none", [], ""
    )
