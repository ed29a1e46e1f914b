defaults:
  - common
  - _self_
  - data: null

model: ??? # a model directory, or any system's .jsonl
split: test # of `data`
identified: false # score predicates and arguments that the system identified itself
json: false

embedder:
  name: null # the new location of the model's encoder, if it has moved
