# PropBank roles on the UD trees of the English Web Treebank.
name: ewt
root: null
language: null
task: null
parser: null
