# Baseline: a frame for each verb lemma.
name: lemma
