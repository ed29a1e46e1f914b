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
  name: guided
  count: 64
  epochs: 6
  batch_size: 128
  dimension: 64
  reconstruction: 150.0
  merge: 0.7
  rate: 0.1
  layers:
  - 0.33
  - 0.67
  marker_layers:
  - 0.67
  verb_layers:
  - 0.5
  - 0.67
  seeds:
    place:
    - at
frames:
  name: two_step
  threshold: 0.51
  split: 0.2
  layers:
  - 0.5
  - 0.67
  mask_layers:
  - -2
  - -1
  align_slots: true
embedder:
  name: encoder
  precision: float32
  masks: riding
syntax:
  find: false
  copulas: false
  nouns: true
distillation:
  enabled: true
  sample_size: 18
  context_words: 4
seed: 0
