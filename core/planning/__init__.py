"""Segments, prices and a budget in; a work programme out."""

from .jobs import Plan, plan

__all__ = ["Plan", "plan"]
