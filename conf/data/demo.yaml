# The bundled corpus, with model-labelled frames and roles.
name: demo
root: null
language: null
task: null
parser: null
