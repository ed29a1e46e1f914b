roles:
  name: syntf
  count: 21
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
