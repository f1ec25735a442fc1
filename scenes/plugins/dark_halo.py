"""A logarithmic dark-matter halo about the origin (Binney & Tremaine 2008, section 2.3.2)."""

from typing import Annotated

from gravwell import Dimension, Force, World


class DarkHalo(Force):
    """Flattens the rotation curve: far outside the core, every circular orbit has the same speed."""

    speed: Annotated[float, Dimension(length=1, time=-1)]
    """Of circular orbits far from the centre."""
    core: Annotated[float, Dimension(length=1)]
    """Inside this radius the density levels off."""

    def process(self, world: World) -> None:
        bodies = world.query()
        squared = (bodies.position**2).sum(axis=1, keepdims=True) + self.core**2
        bodies.accelerate(-(self.speed**2) * bodies.position / squared)
