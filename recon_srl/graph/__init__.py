"""Similarity graphs and community detection, independent of what the vectors represent."""

from recon_srl.graph.candidates import compute_pair_products, find_candidate_pairs
from recon_srl.graph.clustering import GraphClustering
from recon_srl.graph.communities import Algorithm, detect_communities, relabel_by_size, run_chinese_whispers
from recon_srl.graph.grouping import build_averaging_matrix, compute_group_means, group_indices
from recon_srl.graph.linkage import cluster_by_average_linkage
from recon_srl.graph.similarity import find_nearest_neighbours, iterate_similarity_blocks, normalize_rows
from recon_srl.graph.sparse_linkage import cluster_candidate_graph
from recon_srl.graph.statistics import compute_clustering_coefficient, count_edges
from recon_srl.graph.threshold import GraphTooLargeError, build_threshold_graph

__all__ = [
    "Algorithm",
    "GraphClustering",
    "GraphTooLargeError",
    "build_averaging_matrix",
    "build_threshold_graph",
    "cluster_by_average_linkage",
    "cluster_candidate_graph",
    "compute_clustering_coefficient",
    "compute_group_means",
    "compute_pair_products",
    "count_edges",
    "detect_communities",
    "find_candidate_pairs",
    "find_nearest_neighbours",
    "group_indices",
    "iterate_similarity_blocks",
    "normalize_rows",
    "relabel_by_size",
    "run_chinese_whispers",
]
