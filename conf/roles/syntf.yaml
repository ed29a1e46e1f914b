# Baseline: a role for each of the most frequent relations, and one for the rest.
name: syntf
count: 21
