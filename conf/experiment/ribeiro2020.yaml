# @package _global_
# Ribeiro et al. (2020) on SemEval-2019, with ELMo. Set embedder.name to the directory of its files, and
# take both thresholds from `recon-srl sweep` on the development split.
defaults:
  - override /data: semeval2019
  - override /roles: graph
  - override /frames: paper

embedder:
  name: ???
frames:
  layers: [0, 1]
roles:
  layers: [1, 2]
