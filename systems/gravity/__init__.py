"""Newtonian gravity, by direct summation or an octree."""

from gravwell.systems.gravity.system import GravitySystem

__all__ = ["GravitySystem"]
