# Titov and Khoddam (2015), with additions that docs/role-paper.md explains.
name: paper
count: 32
epochs: 5
batch_size: 100 # in predicates
dimension: 30 # d, of word vectors
projection: 15 # k
negatives: 20
reconstruction: 1.0 # the weight of the reconstruction loss
rate: 0.1 # AdaGrad learning rate of the reconstruction model
encoder_rate: 0.003

# Not in the paper: experiment=titov2015_literal turns these off.
link_rate: 0.1 # for the encoder's lemma, path, relation and link features
verb_rate_scale: 0.2
verb_min_posterior: 0.05
initial_accumulator: 1.0
relation_bias: 3.0
indirect_bias_scale: 0.5
marker_roles: true
warmup_epochs: 4
link_features: true
context_bias: 2.0
pos_backoff: true
uniqueness: 1.0
sparsity: 0.45
entropy: 0.1
