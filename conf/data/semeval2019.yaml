# Licensed: set root to your copy. The task is 1 (frames), 2.1 (frames and slots) or 2.2 (roles).
name: semeval2019
root: null
language: null
task: "2.1"
parser: null
