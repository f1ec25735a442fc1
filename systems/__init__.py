"""Built-in systems, and the components that only they use. What `__all__` lists is registered for scenes."""

from gravwell.systems.gravity import GravitySystem
from gravwell.systems.integration import IntegrationSystem
from gravwell.systems.lensing import LensingSystem
from gravwell.systems.render import RenderSystem
from gravwell.systems.trail import TrailSystem

__all__ = [
    "GravitySystem",
    "IntegrationSystem",
    "LensingSystem",
    "RenderSystem",
    "TrailSystem",
]
