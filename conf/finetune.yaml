defaults:
  - common
  - _self_
  - data: null

split: train # of `data`

embedder:
  name: null # the new location of the model's encoder, if it has moved
