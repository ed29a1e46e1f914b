# Licensed: set root to your copy. Also has the split ood (Brown).
name: conll2008
root: null
language: null
task: null
parser: null
