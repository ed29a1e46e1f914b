roles:
  name: graph
  threshold: 0.3
  algorithm: chinese_whispers
  weighted: true
  iterations: 20
  max_edges: null
  layers:
  - 1
  verb: subtracted
frames:
  name: paper
  threshold: 0.9
  algorithm: chinese_whispers
  weighted: true
  iterations: 20
  max_edges: null
  layers:
  - 0
  - 1
embedder:
  name: encoder
  precision: float32
  masks: riding
syntax:
  find: false
  copulas: false
seed: 0
