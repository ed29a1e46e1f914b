corpus:
- corpus.conllu
dev: null
select_epoch: false
reader:
  format: auto
  parser: null
  syntax: gold
  trees: null
  skip_bad: false
  text_column: null
  id_column: null
roles:
  name: paper
  count: 8
  epochs: 5
  batch_size: 100
  dimension: 4
  projection: 15
  negatives: 20
  reconstruction: 1.0
  rate: 0.1
  encoder_rate: 0.003
  link_rate: 0.1
  verb_rate_scale: 0.2
  verb_min_posterior: 0.05
  initial_accumulator: 1.0
  relation_bias: 3.0
  indirect_bias_scale: 0.5
  marker_roles: true
  warmup_epochs: 4
  link_features: true
  context_bias: 2.0
  pos_backoff: true
  uniqueness: 1.0
  sparsity: 0.45
  entropy: 0.1
frames:
  name: lemma
embedder:
  name: encoder
  precision: float32
  masks: riding
syntax:
  find: false
  copulas: false
  nouns: false
distillation:
  enabled: true
  sample_size: 18
  context_words: 4
seed: 0
