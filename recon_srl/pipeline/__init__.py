"""The `Inducer`, which runs the stages in order, and its serialization."""
