defaults:
  - common
  - _self_
  - data: null

split: test # of `data`
identified: false # score predicates and arguments that the systems identified themselves
json: false
