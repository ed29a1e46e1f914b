# Ribeiro et al. (2020): frames are communities in a graph of verb instances.
name: paper
threshold: 0.45 # cosine distance below which two verbs get an edge; lower gives finer frames
algorithm: chinese_whispers # or louvain, label_propagation, greedy_modularity
weighted: true # edge weights are cosine similarities; false sets them to 1
iterations: 20 # maximum number of passes of Chinese Whispers
max_edges: null # a larger graph is an error; null is the algorithm's default limit
layers: [0, 4] # summed; 0 is the input layer and -1 the last
