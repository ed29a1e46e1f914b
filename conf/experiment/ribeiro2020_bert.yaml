# @package _global_
# Ribeiro et al. (2020) on SemEval-2019, with BERT-large's last layer. Take both thresholds from
# `recon-srl sweep` on the development split.
defaults:
  - override /data: semeval2019
  - override /roles: graph
  - override /frames: paper

embedder:
  name: google-bert/bert-large-uncased
frames:
  layers: [-1]
roles:
  layers: [-1]
