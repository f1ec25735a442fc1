"""The catalogue of real bodies: what each is like, and where it is at any date."""

from gravwell.engine.io.catalog.bodies import RealBody, real_bodies
from gravwell.engine.io.catalog.names import find, search
from gravwell.engine.io.catalog.spawning import spawn_in_true_place, spawn_keywords

__all__ = ["RealBody", "find", "real_bodies", "search", "spawn_in_true_place", "spawn_keywords"]
