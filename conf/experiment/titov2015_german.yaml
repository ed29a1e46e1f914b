# @package _global_
# Titov and Khoddam (2015) on SALSA: automatic trees and arguments. They used MaltParser and a
# supervised classifier; this uses the corpus's predicted trees, and finds arguments by rule.
defaults:
  - override /data: salsa
  - override /roles: paper
  - override /frames: lemma

dev: dev
select_epoch: true
reader:
  syntax: predicted
syntax:
  find: true
roles:
  epochs: 20
