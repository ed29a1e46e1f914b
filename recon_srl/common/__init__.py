"""Errors, settings, atomic files, the parallel map and progress bars, which every other package uses."""
