# An encoder and a reconstruction model, with deep functions as their prior.
name: guided
count: 64 # maximum number of roles, excluding seeded roles
epochs: 6
batch_size: 128 # in predicates
dimension: 64 # of the vector that is reconstructed
reconstruction: 150.0 # weight of the reconstruction loss relative to the prior; 0 uses only the prior
merge: 0.7 # distance within which markers and adverbs share a role; lower gives finer roles
rate: 0.1 # AdaGrad learning rate of the encoder
layers: [0.33, 0.67] # for arguments; summed; a fraction is relative to the encoder's depth
marker_layers: [0.67]
verb_layers: [0.5, 0.67]
seeds: {} # seed words by role name; usually from the file that `seeds` names
