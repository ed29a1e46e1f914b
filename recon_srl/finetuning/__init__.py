"""Fine-tuning: learning from a few gold sentences to relabel a model's output with the gold's own names."""
