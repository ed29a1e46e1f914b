defaults:
  - common
  - _self_
  - data: null

split: test # of `data`

embedder:
  name: null # the new location of the model's encoder, if it has moved
