"""Time `TwoStepFrames.fit` on synthetic senses: python benchmarks/synthetic_senses.py COUNT THRESHOLD"""

import time

import numpy as np
import typer

from recon_srl.corpus import Sentence, Word
from recon_srl.frames.two_step import TwoStepFrames
from recon_srl.syntax.clause import Clause, ClauseArgument

EMBEDDING_WIDTH, DOMAIN_COUNT, SENSES_PER_FRAME, INSTANCES_PER_SENSE = 768, 20, 10, 2


def make_clause(sense: int, rng: np.random.Generator) -> Clause:
    """Return a clause for the sense index `sense`, with Zipf-distributed fillers and prepositions."""
    lemma = f"verb{sense}"
    sentence = Sentence((Word(lemma, lemma, "VERB", "VB", "_", 0, "root"),), text=lemma, offsets=((0, 1),))
    arguments = tuple(
        ClauseArgument(1, 1, f"noun{rng.zipf(1.2) % 10_000}", function, (1, 1))
        for function in ("subject", f"oblique:{rng.zipf(1.5) % 100}")
    )
    return Clause(sentence, 1, lemma, (1, 1), arguments)


def make_vectors(frames: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a vector for each instance of senses in `frames`, which overlap within and across domains."""
    domains = rng.standard_normal((DOMAIN_COUNT, EMBEDDING_WIDTH), np.float32)
    centroids = rng.standard_normal((frames.max() + 1, EMBEDDING_WIDTH), np.float32)
    for _ in range(2):  # two domains per frame connect the graph
        centroids += rng.random((len(centroids), 1)) * rng.choice(domains, len(centroids))
    vectors = np.empty((len(frames), INSTANCES_PER_SENSE, EMBEDDING_WIDTH), np.float16)
    for instances, frame in zip(vectors, frames, strict=True):
        instances[:] = centroids[frame] + rng.normal(0, rng.uniform(0.6, 1.8), EMBEDDING_WIDTH)
    return vectors.reshape(-1, EMBEDDING_WIDTH)


def main(sense_count: int, threshold: float) -> None:
    """Print the cost of fitting `sense_count` senses at `threshold`, with frames of skewed sizes."""
    rng, method = np.random.default_rng(0), TwoStepFrames(threshold=threshold)
    frames = (rng.random(sense_count) ** 2 * sense_count / SENSES_PER_FRAME).astype(np.int64)
    clauses = [make_clause(sense, rng) for sense in range(sense_count) for _ in range(INSTANCES_PER_SENSE)]
    vectors = {spec: make_vectors(frames, rng) for spec in method.get_embedding_specs()}
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    method.fit(clauses, vectors)
    wall_seconds, cpu_seconds = time.perf_counter() - wall_start, time.process_time() - cpu_start
    frame_count = len(set(method.frame_index_by_sense_))
    print(f"{wall_seconds:.1f} s ({cpu_seconds:.1f} s of CPU), {frame_count:,} frames")


if __name__ == "__main__":
    typer.run(main)
