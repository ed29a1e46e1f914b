# Baseline: a role for each of the most frequent deep functions, and one for the rest.
name: deep
count: 64
