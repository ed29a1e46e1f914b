# @package _global_
# Titov and Khoddam (2015) on CoNLL-2008: gold trees and arguments, epochs chosen on the development set.
defaults:
  - override /data: conll2008
  - override /roles: paper
  - override /frames: lemma

dev: dev
select_epoch: true
roles:
  epochs: 20
