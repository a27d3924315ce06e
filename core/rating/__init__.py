"""Cracks, coverage and roads in; rated segments out. Nothing here touches video."""

from .ratings import Rating, rate

__all__ = ["Rating", "rate"]
