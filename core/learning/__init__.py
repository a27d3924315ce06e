"""Training and scoring detectors on labelled images."""
