# FrameNet 1.7. Also has the splits exemplars-dev, exemplars-test, events-dev and events-test.
name: framenet
root: null
language: null
task: null
parser: en_core_web_md
