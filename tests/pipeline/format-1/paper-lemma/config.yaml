roles:
  name: paper
  count: 4
  epochs: 5
  batch_size: 100
  dimension: 30
  projection: 15
  negatives: 20
  uniqueness: 2.0
  rate: 0.1
  encoder_rate: 0.03
frames:
  name: lemma
embedder:
  name: encoder
  precision: float32
  masks: riding
syntax:
  find: false
  copulas: false
seed: 0
