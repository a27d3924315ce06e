"""GPS tracks, and the route that the car took."""

from .reading import read_track

__all__ = ["read_track"]
