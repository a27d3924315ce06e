"""Detectors: from a picture to typed regions, in pixels."""
