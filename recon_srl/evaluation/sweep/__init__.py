"""The threshold sweep of the graph methods."""
