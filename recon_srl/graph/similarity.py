"""Cosine similarities in blocks of rows, so that memory is not quadratic in the row count."""

from collections.abc import Iterable, Iterator

import numpy as np

from recon_srl.common.progress import track_progress

BLOCK_CELLS = 1 << 23  # 32 MB of float32


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    """Return a float32 copy of `vectors` with unit rows. Zero rows stay zero, so their cosines are 0."""
    rows = vectors.astype(np.float32)
    norms = np.sqrt(np.einsum("...d,...d->...", rows, rows))[..., None]
    return np.divide(rows, np.where(norms > 0, norms, 1), out=rows)


def iterate_row_blocks(row_count: int, column_count: int, description: str) -> Iterable[slice]:
    """Return row slices of about `BLOCK_CELLS` cells of a [row_count, column_count] matrix.

    If there are several, iterating over them shows a progress bar labelled `description`.
    """
    rows_per_block = max(1, BLOCK_CELLS // max(1, column_count))
    blocks = [
        slice(start, min(start + rows_per_block, row_count)) for start in range(0, row_count, rows_per_block)
    ]
    return track_progress(blocks, description) if len(blocks) > 1 else blocks


def iterate_similarity_blocks(
    queries: np.ndarray, references: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield slices of `queries`, each with its cosines [query, reference] to `references`."""
    unit_references = normalize_rows(references)
    for rows in iterate_row_blocks(len(queries), len(unit_references), "Finding neighbours"):
        yield rows, normalize_rows(queries[rows]) @ unit_references.T


def find_nearest_neighbours(
    queries: np.ndarray, references: np.ndarray, count: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices and cosines [query, count] of the `references` nearest to `queries`.

    The nearest is first. There are fewer columns if there are fewer than `count` references.
    """
    count = min(count, len(references))
    indices = np.empty((len(queries), count), np.int64)
    cosines = np.empty((len(queries), count), np.float32)
    for rows, block in iterate_similarity_blocks(queries, references):
        nearest = np.argpartition(-block, count - 1, axis=1)[:, :count]
        nearest_cosines = np.take_along_axis(block, nearest, axis=1)
        order = np.lexsort((nearest, -nearest_cosines), axis=1)
        indices[rows] = np.take_along_axis(nearest, order, axis=1)
        cosines[rows] = np.take_along_axis(nearest_cosines, order, axis=1)
    return indices, cosines
