"""Rated roads, prices and budgets in; a programme of work and its forecast out."""

from .one_year import Plan, plan
from .policy import Policy
from .several_years import Programme, programme

__all__ = ["Plan", "Policy", "Programme", "plan", "programme"]
