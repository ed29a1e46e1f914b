"""Word vectors from a batch's hidden states, computed on their device so that only the results are copied."""

from collections.abc import Sequence

import numpy as np
import torch


def pool_pieces(layers: Sequence[torch.Tensor], spans: Sequence[tuple[int, ...]]) -> np.ndarray:
    """Return a float16 array [span, width]: the mean over each span's pieces of the sum of `layers`.

    Args:
        layers: Hidden states, each [row, piece, width].
        spans: The row, first piece and end piece of each word.
    """
    rows, starts, stops = torch.tensor(spans, device=layers[0].device).T
    totals = torch.zeros(len(spans), layers[0].shape[-1], device=layers[0].device)
    # A piece at a time, since a scattered sum would not be deterministic on a GPU.
    for offset in range(max(stop - start for _, start, stop in spans)):
        pieces = torch.minimum(starts + offset, stops - 1)
        sums = torch.stack([layer[rows, pieces].float() for layer in layers]).sum(0)
        totals += sums * (starts + offset < stops)[:, None]
    return (totals / (stops - starts)[:, None]).half().cpu().numpy()
