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
  name: deep
  count: 64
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
