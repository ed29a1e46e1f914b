# Ribeiro et al. (2020): roles are communities in a graph of argument instances.
name: graph
threshold: 0.75 # cosine distance below which two arguments get an edge; lower gives finer roles
algorithm: chinese_whispers # or louvain, label_propagation, greedy_modularity
weighted: true # edge weights are cosine similarities; false sets them to 1
iterations: 20 # maximum number of passes of Chinese Whispers
max_edges: null # a larger graph is an error; null is the algorithm's default limit
layers: [8] # summed; 0 is the input layer and -1 the last
verb: subtracted # how the verb's vector is combined with the argument's; or none, added, concatenated
