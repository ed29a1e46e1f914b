import random
import subprocess
import sys
from typing import get_args

import chinese_whispers as reference
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from recon_srl.graph import (
    Algorithm,
    build_threshold_graph,
    detect_communities,
    relabel_by_size,
    run_chinese_whispers,
)
from recon_srl.graph.communities import is_stochastic

parametrize_algorithm = pytest.mark.parametrize("algorithm", get_args(Algorithm))
parametrize_weighted = pytest.mark.parametrize("weighted", [True, False])


class MatchingOrderRandom(random.Random):
    """Makes the reference package visit nodes in the order that `run_chinese_whispers` draws from `seed`."""

    def __init__(self, seed):
        super().__init__(seed)
        self.rng = np.random.default_rng(seed)

    def shuffle(self, node_list):
        node_list[:] = self.rng.permutation(len(node_list)).tolist()
        self.rng.random(len(node_list))  # consumes the tie breakers; real-valued weights never tie


def make_random_graph(node_count, threshold, seed=0):
    return build_threshold_graph(np.random.default_rng(seed).normal(size=(node_count, 5)), threshold)


@given(st.integers(1, 60), st.floats(0.05, 0.9), st.integers(0, 1000), st.sampled_from([1, 2, 20]))
def test_chinese_whispers_matches_reference_package(node_count, threshold, seed, iterations):
    graph = make_random_graph(node_count, threshold, seed)
    network = nx.from_scipy_sparse_array(graph.astype(float))
    reference.chinese_whispers(network, iterations=iterations, seed=MatchingOrderRandom(seed))
    expected = relabel_by_size(np.array([network.nodes[node]["label"] for node in range(node_count)]))
    assert run_chinese_whispers(graph, iterations=iterations, seed=seed).tolist() == expected.tolist()


def test_chinese_whispers_breaks_ties_randomly():
    network = nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(6))
    network.add_edges_from([(12, 0), (12, 6)])
    runs = [run_chinese_whispers(nx.to_scipy_sparse_array(network), seed=seed) for seed in range(100)]
    assert 30 < sum(labels[12] == labels[0] != labels[6] for labels in runs) < 70


@parametrize_algorithm
@parametrize_weighted
def test_detect_communities_recovers_planted_groups_in_size_order(algorithm, weighted):
    groups = np.array([2] * 4 + [0] * 9 + [3] + [1] * 6)
    vectors = np.eye(4)[groups] + np.random.default_rng(0).normal(0, 0.05, (len(groups), 4))
    actual = detect_communities(build_threshold_graph(vectors, 0.3), algorithm, weighted=weighted)
    assert actual.tolist() == groups.tolist()


@parametrize_algorithm
def test_detect_communities_uses_weights_only_if_weighted(algorithm):
    network = nx.complete_graph(8)
    nx.set_edge_attributes(
        network, {(a, b): 1 if a // 4 == b // 4 else 0.01 for a, b in network.edges}, "weight"
    )
    graph = nx.to_scipy_sparse_array(network)
    assert detect_communities(graph, algorithm, weighted=True).tolist() == [0] * 4 + [1] * 4
    assert detect_communities(graph, algorithm, weighted=False).tolist() == [0] * 8


@parametrize_algorithm
@pytest.mark.parametrize("node_count", [0, 1, 3])
def test_detect_communities_returns_singletons_without_edges(algorithm, node_count):
    assert detect_communities(sparse.csr_array((node_count, node_count)), algorithm).tolist() == list(
        range(node_count)
    )


@parametrize_algorithm
@parametrize_weighted
def test_detect_communities_is_deterministic_given_seed(algorithm, weighted):
    graph = make_random_graph(80, 0.35)
    runs = [
        tuple(detect_communities(graph, algorithm, weighted=weighted, seed=seed)) for seed in (0, 0, 1, 2, 3)
    ]
    assert runs[0] == runs[1]
    assert (len(set(runs)) > 1) == is_stochastic(algorithm, weighted=weighted)


@given(st.lists(st.integers(-3, 5), max_size=30))
def test_relabel_by_size_preserves_partition(labels):
    renumbered = relabel_by_size(np.array(labels, int))
    assert len(set(zip(labels, renumbered, strict=True))) == len(set(labels)) == len(set(renumbered))
    sizes = np.bincount(renumbered).tolist()
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize(
    ("module", "excluded_modules"),
    [
        ("frames", {"matplotlib", "networkx", "numba", "torch"}),
        ("cli.jobs", {"matplotlib", "networkx", "numba", "torch"}),  # all that scoring a file of labels needs
        ("pipeline.inducer", {"matplotlib", "networkx", "transformers"}),
    ],
)
def test_import_defers_slow_libraries(module, excluded_modules):
    code = f"import sys, recon_srl.{module}; print(*sys.modules)"
    assert not excluded_modules & set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )
