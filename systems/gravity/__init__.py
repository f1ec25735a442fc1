"""Newtonian gravity, by direct summation or a Barnes-Hut tree."""

from gravwell.systems.gravity.system import GravitySystem

__all__ = ["GravitySystem"]
