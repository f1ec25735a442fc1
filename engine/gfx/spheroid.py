"""The spheroid that a body is drawn as."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Bulge, Spin
from gravwell.engine.astro.rotation import orientation

if TYPE_CHECKING:
    from gravwell.engine.numerics.arrays import Floats
    from gravwell.engine.world.snapshot import Snapshot


@dataclass(frozen=True)
class Spheroid:
    axes: Floats
    """As `body.orientation`."""
    equatorial: float
    """The radius that gives it the body's volume."""
    polar: float
    """Over the equatorial radius."""

    def outline(self, direction: Floats) -> float:
        """How far it reaches in a direction."""
        sine = float(direction @ self.axes[:, 2]) / (math.hypot(*direction) or 1)
        return self.equatorial * math.sqrt(1 - (1 - self.polar**2) * sine**2)


def spheroid_of(snapshot: Snapshot, row: int) -> Spheroid:
    body, radius = int(snapshot.ids[row]), float(snapshot.radii[row])
    spin, bulge = snapshot.having(Spin).get(body), snapshot.having(Bulge).get(body)
    pull = snapshot.G * float(snapshot.masses[row])
    rotation = (math.tau / spin.period) ** 2 * radius**3 / pull if bulge and spin and pull > 0 else 0.0
    polar = 1 - bulge.shape(rotation) if bulge else 1.0
    return Spheroid(orientation(spin, snapshot.time) if spin else np.eye(3), radius / math.cbrt(polar), polar)
