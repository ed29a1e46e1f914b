# Licensed: set root to your copy of the German files of CoNLL-2009.
name: salsa
root: null
language: null
task: null
parser: null
