"""The Lagrange points of the pair with which the camera's frame of reference turns."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.numerics.arrays import Floats
    from gravwell.systems.render.annotations.lettering import Lettering
    from gravwell.systems.render.sprites import Sprites


def draw_lagrange_points(frame: Frame, sprites: Sprites, lettering: Lettering) -> None:
    reference, snapshot, ink = frame.camera.reference, frame.snapshot, frame.draw.ink(0.6)
    if len(reference.rows) < 2 or not (masses := snapshot.masses[list(reference.rows)]).all():
        return
    separation = math.dist(*snapshot.positions[list(reference.rows)])
    points = reference.inertial_position(separation * lagrange_points(*masses))
    shown = np.flatnonzero(~sprites.hides(frame.camera.to_view(points)))
    frame.draw.marker(points[shown], ink, 4, "cross")
    lighter = snapshot.positions[reference.rows[int(masses[1] <= masses[0])]]
    for index in shown.tolist():  # L1 and L2 may be close together, on each side of the lighter body
        lettering.beside(points[index], f"L{index + 1}", ink, lighter if index < 2 else None)


def lagrange_points(first_mass: float, second_mass: float) -> Floats:
    """L1 to L5 of a pair in its rotating frame, (5, 3), in units of the separation.

    L1 lies between the bodies, L2 beyond the lighter and L3 beyond the heavier; L4 leads the lighter.
    """
    mu = min(first_mass, second_mass) / (first_mass + second_mass)
    heavy, light = -mu, 1 - mu

    def balance(low: float, high: float) -> float:
        """Between two poles the net outward pull rises through zero once, so bisection finds it."""
        while low < (x := (low + high) / 2) < high:
            gravity = math.copysign((1 - mu) / (x - heavy) ** 2, x - heavy)
            gravity += math.copysign(mu / (x - light) ** 2, x - light)
            low, high = (x, high) if x < gravity else (low, x)
        return x

    points = np.zeros((5, 3))
    points[:3, 0] = balance(heavy, light), balance(light, 2), balance(-2, heavy)
    points[3:, 0], points[3:, 1] = 0.5 - mu, (math.sqrt(0.75), -math.sqrt(0.75))
    return points if first_mass >= second_mass else -points
