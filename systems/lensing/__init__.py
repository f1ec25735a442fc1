"""Light near a spinning black hole: as rays, as a still picture, and live."""

from gravwell.systems.lensing.rays import trace_rays
from gravwell.systems.lensing.system import LensingSystem

__all__ = ["LensingSystem", "trace_rays"]
