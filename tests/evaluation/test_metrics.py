from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.cluster import contingency_matrix

from recon_srl.evaluation import compute_bcubed, compute_purity

label_pairs = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 6)), min_size=1, max_size=30)


def test_metrics_match_hand_computed_example():
    gold, induced = "aaabb", "xxyyy"
    assert compute_purity(gold, induced) == pytest.approx((80, 80, 80))
    assert compute_bcubed(gold, induced) == pytest.approx([100 * 11 / 15] * 3)


@given(label_pairs)
def test_purity_matches_contingency_table(items):
    gold, induced = zip(*items, strict=True)
    table = contingency_matrix(gold, induced) * 100 / len(items)
    assert compute_purity(gold, induced)[:2] == pytest.approx(
        (table.max(axis=0).sum(), table.max(axis=1).sum())
    )


@given(label_pairs)
def test_bcubed_matches_per_item_definition(items):
    gold, induced = zip(*items, strict=True)
    precision = mean(100 * items.count(item) / induced.count(item[1]) for item in items)
    recall = mean(100 * items.count(item) / gold.count(item[0]) for item in items)
    harmonic_mean = 2 * precision * recall / (precision + recall)
    assert compute_bcubed(gold, induced) == pytest.approx((precision, recall, harmonic_mean))


@pytest.mark.parametrize("metric", [compute_purity, compute_bcubed])
def test_metric_scores_empty_input_zero_and_rejects_unequal_lengths(metric):
    assert metric([], []) == (0, 0, 0)
    with pytest.raises(ValueError, match="shorter"):
        metric("ab", "a")
