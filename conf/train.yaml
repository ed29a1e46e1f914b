defaults:
  - common
  - _self_
  - data: null
  - roles: guided
  - frames: two_step
  - embedder: default
  - experiment: null

out: ${hydra:runtime.output_dir}/model
overwrite: false
seed: 0
split: train # of `data`
dev: null # a gold file, or a split of `data`, to score after each epoch
select_epoch: false # keep the epoch that scores best on `dev`
seeds: null # a corrections file whose `roles` section gives seed words

syntax:
  find: false # find predicates and arguments by rule even where the corpus marks them
  copulas: false # with rule-based identification, count copulas as predicates
  nouns: false # nouns that denote events are predicates too

distillation:
  enabled: true # embed a sample in training, and only unseen predicates in labelling
  sample_size: 18 # the least number of instances of each predicate that training embeds
  context_words: 4 # words on each side of an unseen predicate that labelling embeds
