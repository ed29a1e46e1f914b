# Universal Propositions 1.0: de, en, es, es_ancora, fi, fr, it, pt or zh.
name: up
root: null
language: de
task: null
parser: null
