# Licensed: set root to your copy. Also has the split ood.
name: conll2009
root: null
language: en
task: null
parser: null
