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
seed: 0
