"""The training loop, optimizer and checkpoints that the reconstruction models share."""
