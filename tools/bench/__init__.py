"""Timings, as ratios to peers run on the same machine."""
