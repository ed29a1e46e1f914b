# @package _global_
# Titov and Khoddam's equations unmodified: none of our additions, and one learning rate.
defaults:
  - override /roles: paper
  - override /frames: lemma

roles:
  encoder_rate: 0.1
  link_rate: 0.1
  verb_rate_scale: 1.0
  verb_min_posterior: 0.0
  initial_accumulator: 0.0
  relation_bias: 0.0
  indirect_bias_scale: 1.0
  marker_roles: false
  warmup_epochs: 0
  link_features: false
  context_bias: 0.0
  pos_backoff: false
  uniqueness: 0.0
  sparsity: 0.0
  entropy: 0.0
