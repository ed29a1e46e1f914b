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
  name: graph
  threshold: 0.75
  algorithm: chinese_whispers
  weighted: true
  iterations: 20
  max_edges: null
  layers:
  - 2
  verb: subtracted
frames:
  name: paper
  threshold: 0.99
  algorithm: chinese_whispers
  weighted: true
  iterations: 20
  max_edges: null
  layers:
  - 0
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
