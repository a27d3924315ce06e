"""The camera's own motion and geometry, read from pairs of neighbouring frames."""
