"""A place on the ground of a turning, flattened body."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gravwell.components import Spin
from gravwell.engine.gfx.spheroid import spheroid_of
from gravwell.engine.numerics.arrays import Bools, Floats

if TYPE_CHECKING:
    from gravwell.engine.world.snapshot import Snapshot
    from gravwell.engine.world.view import CameraSettings


@dataclass(frozen=True)
class Site:
    row: int
    position: Floats
    velocity: Floats
    axes: Floats  # rows: east, north and the zenith. With no horizon, the x, y and z of the frame of reference
    has_horizon: bool

    @classmethod
    def on(cls, snapshot: Snapshot, row: int, settings: CameraSettings, frame_axes: Floats) -> Site:
        """The latitude is geodetic, as on maps: it is that of the ground's normal."""
        spin = snapshot.having(Spin).get(int(snapshot.ids[row]))
        shape = spheroid_of(snapshot, row)
        to_world, semi_axes = shape.axes, shape.equatorial * np.array([1, 1, shape.polar])
        latitude, longitude = math.radians(settings.latitude), math.radians(settings.longitude)
        east = np.array([-math.sin(longitude), math.cos(longitude), 0.0])
        up = np.array([math.cos(latitude) * east[1], -math.cos(latitude) * east[0], math.sin(latitude)])
        offset = to_world @ (semi_axes**2 * up / (np.linalg.norm(semi_axes * up) or 1))
        velocity = snapshot.velocities[row]
        if spin:
            velocity = velocity + np.cross(spin.pole, offset) * (math.tau / spin.period / math.hypot(*spin.pole))
        axes = np.array([east, np.cross(up, east), up]) @ to_world.T if settings.horizon else frame_axes
        return cls(row, snapshot.positions[row] + offset, velocity, axes, settings.horizon)

    def angles_of(self, direction: Floats) -> tuple[float, float]:
        """Its heading, from north through east, and its altitude, in degrees."""
        east, north, up = self.axes @ direction
        return math.degrees(math.atan2(east, north)) % 360, math.degrees(math.atan2(up, math.hypot(east, north)))

    def hides(self, positions: Floats) -> Bools:
        """Which are below the horizon."""
        return np.asarray(((positions - self.position) @ self.axes[2] < 0) & self.has_horizon)


def body_axes(snapshot: Snapshot, row: int) -> Floats:
    """As `body.orientation`."""
    return spheroid_of(snapshot, row).axes
