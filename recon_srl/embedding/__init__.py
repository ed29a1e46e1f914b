"""Word vectors in context, and their cache."""
